"""An exam's own pages. It shares those for release, export and adjustments with assignments."""
