"""Gives each column of an exam's table its role: the user's choice, or else a guess."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from lsa_index.core.tables import Column, ReadOptions, places_of
from lsa_index.formats.essays.column_roles import (
    ANSWER,
    BY_HEADING,
    CHOSEN,
    ID,
    IGNORE,
    NAME,
    SAMPLES,
    TEXT,
    UNMATCHED,
    WHICH,
    ColumnUse,
    chosen_roles,
    distinct,
)
from lsa_index.formats.essays.exam_columns import (
    BY_TEXT,
    NEARLY,
    AnswerColumn,
    answer_columns,
    match_columns,
    same_headings,
)
from lsa_index.formats.essays.exam_students import Rows, id_column, name_columns
from lsa_index.formats.essays.headings import ESSAY_TEXT, QUESTION_ID, QUESTION_TEXT
from lsa_index.formats.essays.labels import AskedQuestions

Roles = dict[int, tuple[str, str]]  # by a column's place: its role, and why
_WORDS = re.compile(r"[^\W\d]\S* +\S*[^\W\d]")


class ExamRoles:
    def __init__(
        self,
        header: Sequence[str],
        rows: Rows,
        asked: AskedQuestions,
        options: ReadOptions,
        name: str,
    ) -> None:
        self._header, self._rows, self._asked = header, rows, asked
        self._options, self._name = options, name

    @cached_property
    def samples(self) -> list[list[str]]:
        """The first few different cells of each column."""
        samples: list[list[str]] = [[] for _ in self._header]
        for _, row in self._rows():
            for own, cell in zip(samples, row, strict=False):
                if len(own) < SAMPLES and cell.strip("-") and cell not in own:
                    own.append(cell)
        return samples

    @cached_property
    def is_drawn(self) -> bool:
        """Whether Moodle gave students different questions under one number."""
        texts = (c.text_place for c in answer_columns(self._header) if c.text_place is not None)
        return any(len(self.samples[place]) > 1 for place in texts)

    @cached_property
    def candidates(self) -> list[AnswerColumn]:
        """The columns that could hold answers, each with its question's text if that is known."""
        return [
            column
            if column.text_place is None or self.is_drawn
            else replace(column, text="".join(self.samples[column.text_place]))
            for column in answer_columns(self._header)
        ]

    @cached_property
    def headings(self) -> list[str]:
        """A name for each column, which the same column has in a later export too."""
        texts = {c.place: c.text for c in self.candidates if c.text_place is not None and c.text}
        return distinct(
            [f"{cell}: {texts[n]}" if n in texts else cell for n, cell in enumerate(self._header)]
        )

    @cached_property
    def chosen(self) -> dict[int, str]:
        known = self._asked.roles
        roles = {n: known[own] for n, own in enumerate(self.headings) if own in known}
        return roles | chosen_roles(self._header, self._asked, self._options, self._name)

    def looks_asked(self, column: AnswerColumn) -> bool:
        texts = (column.text, *self.samples[column.place])
        return bool(column.number) or "?" in column.text or any(map(_WORDS.search, texts))

    @property
    def has_written_answers(self) -> bool:
        """Whether two columns have words both in their headings and under them."""
        worded = (c for c in self.candidates if _WORDS.search(c.text))
        return sum(any(map(_WORDS.search, self.samples[c.place])) for c in worded) > 1

    def _branches(self, columns: Sequence[AnswerColumn]) -> set[int]:
        """A form may have a question in each of its branches, and a student sees only one."""
        groups = [[c.place for c in own] for own in same_headings(columns) if len(own) > 1]
        for _, row in self._rows() if groups else ():
            groups = [own for own in groups if sum(bool(row[place]) for place in own) < 2]
        return {place for own in groups for place in own}

    def _own_questions(self, columns: Sequence[AnswerColumn]) -> Roles:
        """With no questions given, each column that looks like one is one."""
        columns = list(filter(self.looks_asked, columns)) or columns
        names = distinct([column.text or column.number for column in columns])
        ids = {column.place: name for column, name in zip(columns, names, strict=True)}
        branches = self._branches(columns)
        for group in same_headings(columns):
            ids |= {c.place: ids[group[0].place] for c in group if c.place in branches}
        return {place: (ANSWER + own, BY_HEADING) for place, own in ids.items()}

    def _given_questions(self, columns: Sequence[AnswerColumn]) -> Roles:
        asked, roles = self._asked, set(self.chosen.values())
        chosen = {place for place, own in enumerate(asked.ids) if ANSWER + own in roles}
        matched = match_columns(columns, asked, chosen, self._branches(columns))
        is_alone = len(asked) == len(self.candidates) == len(columns) == 1
        if is_alone and asked.takes_any_column and not (matched or chosen):
            return {columns[0].place: (ANSWER + asked.ids[0], "being the only one")}
        left = {c.place: (IGNORE, UNMATCHED) for c in columns if self.looks_asked(c)}
        return left | {c.place: (ANSWER + asked.ids[m.question], m.how) for c, m in matched.items()}

    def _free(self, *kinds: Column) -> list[int]:
        found = (place for kind in kinds for place in places_of(kind, self._header, ReadOptions()))
        return [place for place in found if place not in self.chosen]

    def _answer_roles(self) -> Roles:
        columns = [column for column in self.candidates if column.place not in self.chosen]
        if self.is_drawn:
            pairs = [(c.place, c.text_place) for c in columns if c.text_place is not None]
            answers = {place: (TEXT, "the question's text in its row") for place, _ in pairs}
            return answers | {place: (WHICH, BY_HEADING) for _, place in pairs}
        which = dict.fromkeys(self._free(QUESTION_ID, QUESTION_TEXT), (WHICH, BY_HEADING))
        if TEXT in self.chosen.values():
            return which
        roles = self._given_questions(columns) if self._asked else self._own_questions(columns)
        by_text = {role for role, why in roles.values() if why in (BY_TEXT, NEARLY)}
        has_chosen = any(role.startswith(ANSWER) for role in self.chosen.values())
        texts = self._free(ESSAY_TEXT)
        # A form may have a column such as "Submission" beside those of its questions.
        if len(texts) == 1 and not has_chosen and len(by_text) < max(len(self._asked), 1):
            return which | {texts[0]: (TEXT, BY_HEADING)}
        return roles

    @cached_property
    def roles(self) -> Roles:
        roles = self._answer_roles() | {n: (role, CHOSEN) for n, role in self.chosen.items()}
        numbered = {column.place for column in self.candidates if column.number}
        guessed = {n for n, (_, why) in roles.items() if why == UNMATCHED}
        free = [n for n in range(len(self._header)) if n not in roles or n in guessed - numbered]
        if NAME not in self.chosen.values():
            roles |= dict.fromkeys(name_columns(self._header, self._rows, free), (NAME, BY_HEADING))
        if ID not in self.chosen.values():
            place = id_column(self._header, self._rows, free)
            roles |= {} if place is None else {place: (ID, "its cells")}
        return dict(sorted(roles.items()))

    def places(self, wanted: str) -> list[int]:
        return [place for place, (role, _) in self.roles.items() if role == wanted]

    def uses(self) -> list[ColumnUse]:
        return [
            ColumnUse.of(n, heading, *self.roles.get(n, (IGNORE, "")), self.samples[n])
            for n, heading in enumerate(self.headings)
            if self._header[n] or self.samples[n]
        ]
