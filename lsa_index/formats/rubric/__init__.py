"""Rubrics: criteria and key points, with a reader for each form that teachers write."""
