"""Marks and essays as files, to take elsewhere."""
