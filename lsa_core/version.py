"""The version of the way that models are trained."""

# Raise this whenever training on the same inputs would give a different model. The site then
# retrains. Model files record it.
ENGINE_VERSION = 2
