"""Which essays a list shows, and in what order."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields

from lsa_index.app.workspace.board import Board, need
from lsa_index.app.workspace.suggesting import LinkUse
from lsa_index.formats.course_systems.model import name_words
from lsa_index.marking.markbook.answers import Answer

SHOWN: dict[str, tuple[str, Callable[[Answer], object]]] = {
    "": ("All", lambda answer: True),
    "open": ("Not confirmed", lambda answer: not answer.is_confirmed),
    "confirmed": ("Confirmed", lambda answer: answer.is_confirmed),
    "unread": ("Not completely read", lambda answer: answer.essay.problem),
    "flagged": ("Flagged", lambda answer: answer.flags),
    "twins": ("Near-duplicates", lambda answer: answer.twin),
}
ORDERS: dict[str, tuple[str, Callable[[Answer], float]]] = {
    "": ("Name", lambda answer: 0),
    "need": ("Most needs you", lambda answer: -need(answer)),
    "mark": ("Highest mark", lambda answer: 1 if answer.total is None else -answer.total),
}


@dataclass(frozen=True)
class Filter:
    """Its fields are those of the page's address."""

    find: str = ""
    show: str = ""
    order: str = ""
    point: str = ""  # a key point's key, with its `verdict`
    link: str = ""  # a link's place in the concept map, with "stated" or "denied" as `verdict`
    verdict: str = ""

    @classmethod
    def of(cls, query: Mapping[str, str]) -> "Filter":
        return cls(*(query.get(field.name, "") for field in fields(cls)))

    @property
    def query(self) -> dict[str, str]:
        return asdict(self)

    def link_use(self, uses: Sequence[LinkUse] | None) -> LinkUse | None:
        return next((use for n, use in enumerate(uses or ()) if str(n) == self.link), None)

    def ordered(self, answers: Sequence[Answer], board: Board) -> list[Answer]:
        """The students whose names are searched for come first."""
        key = ORDERS.get(self.order, ORDERS[""])[1]
        return sorted(answers, key=lambda answer: (not self._is_named(answer, board), key(answer)))

    def _is_named(self, answer: Answer, board: Board) -> bool:
        """The parts of a name may come in any order, as in "Surname, First name"."""
        if not (wanted := name_words(self.find.replace(",", " "))):
            return False
        label = "".join(name_words(board.labels[answer.essay.essay_id]))
        return all(word in label for word in wanted)

    def fits(self, answer: Answer, uses: Sequence[LinkUse] | None, board: Board) -> bool:
        essay = answer.essay
        if self.link:
            use = self.link_use(uses)
            if not use or essay.essay_id not in (
                use.stating if self.verdict == "stated" else use.denying
            ):
                return False
        verdicts = [line.verdict.status for line in answer.lines if line.point_key == self.point]
        if self.point and self.verdict not in verdicts:
            return False
        if wanted := " ".join(self.find.casefold().split()):
            label, comments = board.labels[essay.essay_id], answer.comments.values()
            texts = [label, *board.texts(answer), *(board.shown(c.text, answer) for c in comments)]
            if not board.hides_names:
                texts.append(essay.essay_id)
            is_found = any(wanted in text.casefold() for text in texts)
            if not (is_found or self._is_named(answer, board)):
                return False
        return bool(SHOWN.get(self.show, SHOWN[""])[1](answer))


def most_needed(answers: Sequence[Answer], current: Answer | None = None) -> Answer | None:
    """The next unmarked essay by need.

    Skipping an essay leads on, so all of them can be reached.
    """
    waiting = sorted(filter(need, answers), key=need, reverse=True)
    place = next((n for n, answer in enumerate(waiting) if answer is current), -1)
    return next(iter(waiting[place + 1 :] + waiting[: max(place, 0)]), None)
