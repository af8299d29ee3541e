"""Judges, scores and grades, and the markbook."""
