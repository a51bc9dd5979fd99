"""Accounts, courses and class lists."""
