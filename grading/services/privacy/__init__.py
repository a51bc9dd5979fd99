"""Downloading and erasing a person's data."""
