"""Everything that reads or writes another program's file."""
