"""The space, the measures and the index: what the papers describe."""
