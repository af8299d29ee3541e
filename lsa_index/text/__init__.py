"""Words to terms, and texts to paragraphs and sentences."""
