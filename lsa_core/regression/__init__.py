"""From features and grades to a score and its range."""
