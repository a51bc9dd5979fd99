"""Spreadsheets and CSV files: their cells, headers and rows."""
