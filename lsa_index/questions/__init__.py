"""Questions, the relations that they ask about, and their key points."""
