"""Putting like answers together, so that a teacher can grade a screenful at once."""
