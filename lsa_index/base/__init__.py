"""What every layer needs: errors, limits, files, tables and workers."""
