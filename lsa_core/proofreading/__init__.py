"""Errors of spelling, punctuation and grammar, each with a reason and where possible a fix."""
