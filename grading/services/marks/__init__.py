"""Grades, the mark that a student is given, and its release."""
