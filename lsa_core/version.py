"""The version of the way that models are trained and texts are read."""

# Raise this whenever training on the same inputs would give a different model. The site then
# retrains. Model files record it.
ENGINE_VERSION = 7

# Raised whenever the same text would be read differently, so that kept readings are made again.
READER_VERSION = 1
