"""Measures of similarity between texts, shared by the four jobs."""
