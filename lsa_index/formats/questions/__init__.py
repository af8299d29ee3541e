"""Questions, and the relations that they ask about."""
