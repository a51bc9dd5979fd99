"""Rubrics as people write them: typed into a grid, or pasted from a document or spreadsheet."""
