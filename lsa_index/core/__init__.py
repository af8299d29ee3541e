"""What every package uses: errors, limits, files, tables, stores, workers and models."""
