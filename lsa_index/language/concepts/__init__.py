"""The concepts of an ontology that a sentence names."""
