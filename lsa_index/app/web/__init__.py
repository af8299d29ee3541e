"""The marking app: pages over the operations of `workspace`."""
