"""What else a semantic space can do: feedback, search, tests and maps."""
