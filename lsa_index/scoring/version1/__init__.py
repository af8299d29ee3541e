"""Scores late essays with an assignment that lsa-index 1.0 saved, on that assignment's own scale.

All that only such an assignment needs is in this package. Its rules and numbers must not change;
tests/promises guards them.
"""

from lsa_index.scoring.version1.scale import Version1Scale, migrated

__all__ = ["Version1Scale", "migrated"]
