"""Term counts, log-entropy, the truncated SVD and the semantic space."""
