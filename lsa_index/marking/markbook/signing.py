"""Signs new entries, and records the withdrawal of old ones. A merge depends on both."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from lsa_index.marking.markbook.entries import (
    Comment,
    Decision,
    Edit,
    Entries,
    Signature,
    Total,
    Withdrawal,
)

Entry = Decision | Total | Comment


@dataclass(frozen=True)
class Reversal:
    """An edit that undoes or redoes, and the value that it expects to replace."""

    edit: Edit
    expected: object | None


def signed(edit: Edit, present: object | None, marker: str) -> Edit:
    """Saying the same again is no new entry."""
    if not isinstance(edit.value, Entry) or edit.value.signature.id:
        return edit
    if edit.value == present:
        return replace(edit, value=present)
    return replace(edit, value=replace(edit.value, signature=Signature.new(marker)))


def with_withdrawals(edits: Sequence[Edit], entries: Entries, marker: str) -> list[Edit]:
    """Adds a withdrawal for each entry that the edits replace."""
    withdrawals = [
        Edit(Withdrawal, (old.signature.id,), Withdrawal(marker))
        for edit in edits
        if (old := _present(edit, entries)) and old.signature.id != _id(edit.value)
    ]
    return [*(_renewed(edit, entries) for edit in edits), *withdrawals]


def reversed_merge(reversals: Sequence[Reversal], entries: Entries) -> list[Edit]:
    """An undone merge withdraws nothing, so the same file can be merged again."""
    ids = {_id(reversal.expected) for reversal in reversals} - {""}
    forgotten = [Edit(Withdrawal, (i,), None) for i in ids if (i,) in entries.withdrawals]
    return [*forgotten, *(reversal.edit for reversal in reversals)]


def _renewed(edit: Edit, entries: Entries) -> Edit:
    """An entry that comes back needs a new id: another copy may know that it was withdrawn."""
    entry = edit.value
    if not isinstance(entry, Entry) or (entry.signature.id,) not in entries.withdrawals:
        return edit
    signature = Signature.new(entry.signature.marker, entry.signature.time)
    return replace(edit, value=replace(entry, signature=signature))


def _present(edit: Edit, entries: Entries) -> Entry | None:
    if edit.kind is Decision:
        return entries.decisions.get(edit.key)
    if edit.kind is Total:
        return entries.totals.get(edit.key)
    return entries.comments.get(edit.key) if edit.kind is Comment else None


def _id(value: object | None) -> str:
    return value.signature.id if isinstance(value, Entry) else ""
