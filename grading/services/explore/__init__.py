"""Searching a course's readings and essays by meaning."""
