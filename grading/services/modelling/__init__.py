"""Training an assignment's model, scoring with it, and checking how well it does."""
