"""The markbook: what the teachers decided, the suggestions beside it, and what is handed back."""
