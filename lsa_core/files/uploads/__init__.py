"""Many files at once: archives, folders and learning platforms' downloads."""
