"""Essays: their model, a reader for each file format, and grades."""
