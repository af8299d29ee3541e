"""Recognises a question by its number or its text, in a column's header or a script's heading."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

NEARLY_EQUAL = 0.9  # of the letters; allows a typo or an added "Please", but not another topic
SHORTEST_PART = 15  # letters; a shorter text may be inside a longer one by chance

QUESTION_WORDS = (
    "question|frage|aufgabe|domanda|pregunta|pergunta|questão|vraag|fråga"
    "|task|exercise|problem|qn|q"
)
ANSWER_WORDS = (
    "response|answer|ans|antwort|risposta|respuesta|resposta|réponse|antwoord|svar|vastaus"
)
NUMBER = r"\d{1,3}(?:\.\d{1,2}(?!\d))?(?:[a-z](?![^\W\d])| ?\([a-z]\))?(?!\d)"
# The starts of words that say nothing of the topic.
_ASKING = set(
    """what whic wher when why how who does are the and for not you its can was has your thei they
    that this with from expl desc defi answ ques""".split()
)
_EXACT = r"\d+|\W"
_WORD_BEFORE = re.compile(rf"^(?:{QUESTION_WORDS}|{ANSWER_WORDS})(?=[\W_]*\d)")


@lru_cache(maxsize=8192)
def letters(text: str) -> str:
    """With the signs of a calculation, as "6 - 2" is not "6 + 2"."""
    return re.sub(
        r"(?<![\d)] )(?<![\d)])[-/*]|[-/*](?! ?[\d(])|[^\w+<>=×÷−/*^-]|_", "", text
    ).casefold()


@lru_cache(maxsize=8192)
def topic(text: str) -> frozenset[str]:
    """The starts of the words that say what a question is about."""
    return frozenset(word[:4] for word in re.findall(r"[^\W\d_]{3,}", text.casefold())) - _ASKING


def label_key(label: str) -> str:
    """One form for "Q1a", "1 (a)" and "Question 01a"."""
    parts = re.findall(r"\d+|[^\W\d_]+", _WORD_BEFORE.sub("", label.strip().casefold()))
    return ".".join(part.lstrip("0") or "0" for part in parts)


@dataclass(frozen=True)
class AskedQuestions:
    """The questions that the essays answer."""

    ids: Sequence[str] = ()
    texts: Sequence[str] = ()
    # The roles that are already known, by a column's heading. A table need not have them all.
    roles: Mapping[str, str] = field(default_factory=dict)
    takes_any_column: bool = True  # one question takes a table's only column, whatever its heading

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def has_numbers(self) -> bool:
        """Whether the ids are numbers, such as 2 or Q2b. Otherwise a number is a position."""
        keys = set(map(label_key, self.ids))
        return len(keys) == len(self) and all(re.match(r"\d{1,3}(\.|$)", key) for key in keys)

    @cached_property
    def by_label(self) -> dict[str, int]:
        own = {label_key(question_id): place for place, question_id in enumerate(self.ids)}
        if self.has_numbers:
            return own
        return {str(place + 1): place for place in range(len(self))} | own

    @cached_property
    def _letters(self) -> list[str]:
        return list(map(letters, self.texts))

    def likeness(self, place: int, text: str) -> float:
        """1 for the question's own text, less for nearly that, and 0 for any other."""
        from rapidfuzz.fuzz import ratio

        ours, theirs = self._letters[place], letters(text)
        if ours == theirs:
            return 1
        shorter, longer = sorted((ours, theirs), key=len)
        if len(shorter) >= SHORTEST_PART and shorter in longer:
            return NEARLY_EQUAL * (1 + len(shorter) / len(longer)) / 2
        alike = ratio(ours, theirs, score_cutoff=100 * NEARLY_EQUAL) / 100
        has_numbers = re.findall(_EXACT, ours) == re.findall(_EXACT, theirs) if alike else False
        return alike if has_numbers else 0

    def is_same(self, place: int, text: str) -> bool:
        """Stricter, for a bank of questions that are alike on purpose: only words may be added."""
        ours, theirs = sorted((self._letters[place], letters(text)), key=len)
        return ours == theirs or (len(ours) >= SHORTEST_PART and ours in theirs)

    def overlap(self, place: int, text: str) -> int:
        """How many of the question's words a text has, whatever their endings."""
        return len(topic(self.texts[place]) & topic(text))

    def with_text(self, text: str) -> int | None:
        """The place of the one question that has this text."""
        likenesses = [
            self.likeness(n, text) if self.is_same(n, text) else 0 for n in range(len(self))
        ]
        best = max(likenesses, default=0)
        return likenesses.index(best) if best and likenesses.count(best) == 1 else None

    def is_label(self, place: int) -> bool:
        """Whether the question's text is only something like "Question 2"."""
        return bool(re.fullmatch(NUMBER, label_key(self.texts[place])))

    def starting(self, text: str) -> tuple[int, str] | None:
        """The question whose text this starts with, and what follows that."""
        start = letters(text[: 2 * max(map(len, self.texts))])
        fitting = [n for n, own in enumerate(self._letters) if start.startswith(own)]
        if not fitting:
            return None
        place = max(fitting, key=lambda n: len(self._letters[n]))
        count = len(re.sub(r"[\W_]", "", self.texts[place]))
        match = re.match(rf"(?:[\W_]*[^\W_]){{{count}}}(?:[^\w\s]+|$)", text)
        is_unique = self._letters.count(self._letters[place]) == 1
        return (place, text[match.end() :].strip()) if match and is_unique else None
