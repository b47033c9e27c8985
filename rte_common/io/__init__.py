"""Files, tables, progress and workers, for both packages."""
