"""From graded essays to scores: the scale, the measures, the regression and the scorer."""
