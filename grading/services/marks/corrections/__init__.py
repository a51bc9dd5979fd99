"""Proofreading as people see it: what is shown to whom, dismissed, and fixed."""
