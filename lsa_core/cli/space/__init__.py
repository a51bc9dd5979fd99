"""The subcommands that build a semantic space and ask it questions."""
