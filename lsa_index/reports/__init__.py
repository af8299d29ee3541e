"""Results as tables, pages and mapping files."""
