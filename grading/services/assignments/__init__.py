"""An assignment's settings, scale and readings."""
