"""Comments that staff write on the words of an essay, and their bank of saved ones."""
