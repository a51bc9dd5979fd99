"""What the marking says about a class, and about each student."""
