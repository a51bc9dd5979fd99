"""Revised drafts: inviting them, comparing them with an earlier attempt, and counting them."""
