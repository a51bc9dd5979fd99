"""How far a scorer can be trusted: agreement, cross-validation, fairness and the verdict."""
