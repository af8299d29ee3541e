"""What course systems export and import: a module for each, and the gradebook that they share."""
