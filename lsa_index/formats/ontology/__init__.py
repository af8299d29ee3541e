"""Ontologies: their model, a reader for each syntax, and mappings between them."""
