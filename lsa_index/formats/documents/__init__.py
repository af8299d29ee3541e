"""One file as the paragraphs that a reader sees, with a module for each format."""
