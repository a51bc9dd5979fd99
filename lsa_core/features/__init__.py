"""What the regression sees of an essay: its measures, meaning and wording, in groups."""
