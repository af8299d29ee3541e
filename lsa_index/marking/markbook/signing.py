"""Signs new entries, and records the withdrawal of old ones. A merge depends on both."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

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
AnyEntry = TypeVar("AnyEntry", bound=Entry)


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
        Edit(Withdrawal, (entry_id,), Withdrawal(marker))
        for edit in edits
        for entry_id in sorted(ids_of(_present(edit, entries)) - ids_of(edit.value))
    ]
    return [*(_renewed(edit, entries) for edit in edits), *withdrawals]


def reversed_merge(reversals: Sequence[Reversal], entries: Entries) -> list[Edit]:
    """An undone merge withdraws nothing, so the same file can be merged again."""
    ids = {entry_id for reversal in reversals for entry_id in ids_of(reversal.expected)}
    forgotten = [Edit(Withdrawal, (i,), None) for i in ids if (i,) in entries.withdrawals]
    return [*forgotten, *(reversal.edit for reversal in reversals)]


def _renewed(edit: Edit, entries: Entries) -> Edit:
    """An entry that comes back needs a new id: another copy may know that it was withdrawn."""
    entry = edit.value
    is_withdrawn = any((entry_id,) in entries.withdrawals for entry_id in ids_of(entry))
    if not (is_withdrawn and isinstance(entry, Entry)):
        return edit
    if isinstance(entry, Comment):
        entry = replace(entry, joined=())
    return replace(edit, value=copied(entry))


def copied(entry: AnyEntry) -> AnyEntry:
    """With a new id, and the same marker and time."""
    return replace(entry, signature=Signature.new(entry.signature.marker, entry.signature.time))


def _present(edit: Edit, entries: Entries) -> Entry | None:
    if edit.kind is Decision:
        return entries.decisions.get(edit.key)
    if edit.kind is Total:
        return entries.totals.get(edit.key)
    return entries.comments.get(edit.key) if edit.kind is Comment else None


def ids_of(value: object | None) -> set[str]:
    """An entry's id. A joined comment has those of its parts."""
    if isinstance(value, Comment):
        return {part.signature.id for part in value.parts}
    return {value.signature.id} if isinstance(value, Entry) else set()
