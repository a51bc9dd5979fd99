"""Weighting, the singular value decomposition and the semantic space."""
