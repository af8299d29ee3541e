"""The marking app: its store and background work, and its pages."""
