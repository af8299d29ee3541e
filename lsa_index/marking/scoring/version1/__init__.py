"""Scores late essays with an assignment that lsa-index 1.0 saved, on that assignment's own scale.

This package has the code that only such assignments need. Its rules and numbers must not change;
tests/promises checks them.
"""

from lsa_index.marking.scoring.version1.scale import Version1Scale, migrated

__all__ = ["Version1Scale", "migrated"]
