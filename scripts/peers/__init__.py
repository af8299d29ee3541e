"""What a user would write in place of lsa-index. scripts/benchmark.py times these."""
