"""Uploads of essays and grades, from the file to the stored rows."""
