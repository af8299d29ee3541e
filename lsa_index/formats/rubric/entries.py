"""What the readers of all forms share: from a teacher's entries to a `Rubric`."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from lsa_index.core.errors import InputError
from lsa_index.formats.documents.numerals import numeral
from lsa_index.formats.rubric.model import Criterion, KeyPoint, Kind, LeftOut, Level, Rubric
from lsa_index.language.segments import BULLET, tidy
from lsa_index.language.words import Language, words

TOTAL = re.compile(
    r"(grand |overall )?(total[e]?|totaal|gesamt|max(imum)?)\b\W*"
    r"((marks?|points?|pts|score|possible|punti|punkte|\d+)\W*)*$",
    re.IGNORECASE,
)
_ANY = "any|at least|up to|max(?:imum)?(?: of)?|cualesquiera|quaisquer|beliebige|noem"
_AMONG = (
    "(?:of|from)(?: these| the following| the list| below)?|parmi|de (?:l[ao]s )?siguientes"
    "|d[ao]s seguintes|van de volgende|der folgenden|tra"
)
_BY_HAND = re.compile(r"\s*[(\[](?:marked )?(?:by hand|teacher|manual(?:ly)?)[)\]]", re.IGNORECASE)
_ACCEPT = re.compile(r"\s*[(\[](?:also )?(?:accept|allow)\b:?\s*([^()\[\]]+)[)\]]", re.IGNORECASE)
_REJECT = re.compile(r"\s*[(\[](?:do not accept|reject)\b:?\s*([^()\[\]]+)[)\]]", re.IGNORECASE)
MISCONCEPTION = re.compile(
    r"(?i:(?:common )?(?:misconception|mistake)s?|common errors?|watch (?:out )?for|reject"
    r"|(?:do not|don['’]t) (?:accept|allow|credit)|erreurs? fréquentes?|errore comune|misvatting"
    r"|error común|erro comum|häufiger fehler)\s*(?::|$)\s*"
    r"|(?:REJECT|DO NOT (?:ACCEPT|ALLOW|CREDIT)) (?=.*[a-z])"
)


@dataclass
class Entry:
    """A line or a row. `text` is as typed, without its bullet and its weight."""

    source: str
    text: str
    weight: float | None = None
    kind: Kind | None = None
    title: str = ""
    point_id: str = ""
    alternatives: list[str] = field(default_factory=list)
    levels: tuple[Level, ...] = ()
    # The choices of a list such as "any two of".
    options: list["Entry"] = field(default_factory=list)
    needed: int = 0  # how many options are needed, if the text does not say


class Choice(NamedTuple):
    """Such as "any two of: a; b; c"."""

    needed: int
    title: str  # the words before the list
    options: list[str]  # none if they are on the lines that follow


def choice(text: str, language: Language) -> Choice | None:
    counts = language.grammar.numbers.split()[:11]
    count = "|".join([r"\d{1,2}", *filter(str.isalpha, counts)])
    listed = rf"(?: \w+){{0,2}} (?:{_AMONG})(?: \w+)?\s*(?::|$)"
    pattern = rf"\b(?:{_ANY}) ({count})(?:{listed}|(?: \w+)?\s*:)"
    pattern += rf"|^({count})(?: \w+)? (?:{_AMONG})\s*(?::|$)"
    if not (match := re.search(pattern, text, re.IGNORECASE)):
        return None
    typed = (match[1] or match[2]).lower()
    needed = int(typed) if typed.isdigit() else counts.index(typed)
    rest = text[match.end() :]
    separator = next((mark for mark in ("\n", "•", ";", " / ") if mark in rest.strip()), ",")
    options = [without_bullet(tidy(part)).strip(";,") for part in rest.split(separator)]
    options = [re.sub("^(or|and) ", "", option) for option in options if words(option)]
    return Choice(needed, tidy(text[: match.end()]), options) if needed else None


def opens_list(text: str, language: Language) -> bool:
    """Whether it is like "Any two of:", with its options still to come."""
    listed = choice(text, language)
    return listed is not None and not listed.options


def without_bullet(line: str) -> str:
    return line[bullet.end() :] if (bullet := BULLET.match(line)) else line


class RubricBuilder:
    def __init__(self, language: Language) -> None:
        self.language = language
        self._style = set(language.terms(language.grammar.style))
        self.entries: list[Entry] = []
        self.left_out: list[LeftOut] = []
        self.remarks: list[str] = []
        self.stated_total: float | None = None

    def leave_out(self, source: str, text: str, reason: str) -> None:
        self.left_out.append(LeftOut(source, text, reason))

    def _is_about_style(self, entry: Entry) -> bool:
        """It must have marks, because "Structure." may also be a model answer."""
        terms = set(self.language.terms(entry.title or entry.text.partition(":")[0]))
        terms -= set(self.language.grammar.numbers.split())
        return bool(terms) and terms <= self._style and (entry.weight is not None)

    def _point(self, entry: Entry, point_id: str, weight: float) -> KeyPoint:
        text, by_hand = _BY_HAND.subn("", tidy(entry.text))
        title, titled_by_hand = _BY_HAND.subn("", tidy(entry.title))
        kind = Kind.BY_HAND if by_hand or titled_by_hand else entry.kind
        if kind is None and self._is_about_style(entry):
            kind = Kind.BY_HAND
            self.remarks.append(
                f"{entry.source}: {title or text!r} is left for you to mark by hand"
            )
        accepted = [part for listed in _ACCEPT.findall(text) for part in re.split("[;/]", listed)]
        text = _ACCEPT.sub("", _REJECT.sub("", text))
        either = text.split(" OR ") if text != text.upper() else [text]
        wordings = tuple(tidy(w) for w in (*either, *accepted, *entry.alternatives) if words(w))
        shown = f"{title}: {text}" if title and text else title or text
        kept = () if wordings == (shown,) else wordings
        return KeyPoint(
            point_id, shown, weight, kind=kind or Kind.CONTENT, wordings=kept, levels=entry.levels
        )

    def _list(self, entry: Entry, ids: list[str]) -> Criterion:
        if listed := choice(entry.text, self.language):
            needed, title = listed.needed, listed.title
        else:
            needed, title = entry.needed or len(ids), entry.text
        if len(ids) < needed:
            raise InputError(
                f"{entry.source}: {title!r} is followed by only {len(ids)}; "
                "write each choice on its own line, after a dash"
            )
        each = 1.0 if entry.weight is None else entry.weight / needed
        if self._is_about_style(entry):
            entry.options = [replace(option, kind=Kind.BY_HAND) for option in entry.options]
        points = [
            self._point(option, name, each if option.weight is None else option.weight)
            for option, name in zip(entry.options, ids, strict=True)
        ]
        best = sum(sorted((point.weight for point in points), reverse=True)[:needed])
        weight = best if entry.weight is None else entry.weight
        return Criterion(tuple(points), weight, tidy(f"{entry.title} {title}"), entry.source)

    def rubric(self, *, by_row: bool) -> Rubric:
        """With `by_row`, the choices of a list share their row's number: 3a, 3b."""
        criteria, wrong, count = [], [], 0
        for entry in self.entries:
            wrong += [Entry(entry.source, text) for text in _REJECT.findall(entry.text)]
            if entry.kind is Kind.MISCONCEPTION:
                wrong.append(entry)
                continue
            count += 1
            name = entry.point_id or str(count)
            if entry.options:
                places = range(len(entry.options))
                if by_row:
                    ids = [f"{name}{numeral(n + 1, 'a')}" for n in places]
                else:
                    ids = [str(count + n) for n in places]
                    count += len(ids) - 1
                criteria.append(self._list(entry, ids))
            else:
                point = self._point(entry, name, 1.0 if entry.weight is None else entry.weight)
                criteria.append(Criterion((point,), point.weight, source=entry.source))
        for number, entry in enumerate(wrong, 1):
            marked = replace(entry, kind=Kind.MISCONCEPTION)
            point = self._point(marked, entry.point_id or f"m{number}", 0)
            criteria.append(Criterion((point,), 0, source=entry.source))
            if entry.weight:
                self.remarks.append(f"{entry.source}: a misconception has no marks of its own")
        total = sum(criterion.weight for criterion in criteria)
        if self.stated_total is not None and abs(self.stated_total - total) > 1e-6:
            self.remarks.append(
                f"the rubric gives a total of {self.stated_total:g}, "
                f"but its weights add up to {total:g}"
            )
        return Rubric(tuple(criteria), tuple(self.left_out), tuple(self.remarks))
