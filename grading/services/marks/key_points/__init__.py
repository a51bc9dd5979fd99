"""Key points as graders and students have them."""
