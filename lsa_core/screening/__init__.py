"""Which parts of an essay count, and when a person should look at it."""
