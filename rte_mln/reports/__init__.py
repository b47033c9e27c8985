"""Draw results. A result shows itself by calling this package, which knows only its type."""
