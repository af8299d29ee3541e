"""The assignments that the app keeps, and the operations on them."""
