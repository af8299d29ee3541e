"""Reads a text: its sentences, tokens, quantities, negation, mentions and clauses."""
