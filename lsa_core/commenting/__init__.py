"""Suggests a teacher's comments at places like those where they were used."""
