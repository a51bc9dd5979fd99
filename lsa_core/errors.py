class InputError(ValueError):
    """Input that cannot be used. The message gives the place, the cause and the way out."""
