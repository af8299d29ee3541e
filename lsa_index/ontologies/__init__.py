"""The jobs on ontologies: annotate, search, compare, align and draft."""
