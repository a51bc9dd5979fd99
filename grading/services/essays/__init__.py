"""Handing essays in: drafts, attempts, deadlines and requests for a review."""
