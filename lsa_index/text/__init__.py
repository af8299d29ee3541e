"""Splits texts into paragraphs, sentences and words, and turns words into terms."""
