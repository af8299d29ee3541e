"""A first glossary and concept map, drafted from notes for the teacher to edit."""
