"""Measures of similarity between texts."""
