"""Grading like answers a screenful at a time."""
