"""What a sentence claims, as far as word order shows: its clauses, negations and directions."""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from lsa_index.language.analysis import Mention
from lsa_index.language.senses import AMOUNT, CAUSE, Senses
from lsa_index.language.tokens import CLOSE, OPEN, PAUSE, is_term

# A negation applies to at most this many terms; with more, it denies the next statement too.
REACH = 4
PHRASE = 3  # terms in the phrase that a word of direction describes
CONDITIONAL = ("unless", "conditions")


class Clause(NamedTuple):
    start: int
    end: int
    link: str  # the role of the word that opens it
    keys: frozenset[str]


class Denial(NamedTuple):
    place: int
    clause: int
    reach: tuple[str, ...]  # the keys that it denies; empty for "they do not"
    conditional: bool  # true for "without X" and "unless X", which only state a condition


class Direction(NamedTuple):
    """A word that has an opposite, and the keys of the phrase that it describes."""

    place: int
    clause: int
    group: str
    side: int
    scale: bool
    about: frozenset[str]


class Frame(NamedTuple):
    """Who does something to whom, what causes what, or what turns into what."""

    link: str
    source: frozenset[str]
    target: frozenset[str]
    firm: bool = True  # False for "when", which may only say that two things go together
    passive: bool = False


@dataclass
class Claim:
    tokens: Sequence[str]  # with punctuation, and a pause at the end
    mentions: Sequence[Mention]
    names: Set[str]
    senses: Senses
    verbs: Set[str]  # the keys whose subject and object cannot change places

    def _is(self, place: int, role: str) -> bool:
        return 0 <= place < len(self.tokens) and self.tokens[place] in self.senses.roles[role]

    @cached_property
    def keys(self) -> list[str]:
        """The key of each token (see `Senses.key`), or "" for a function word."""
        senses = self.senses
        return [senses.key(token) if senses.is_content(token) else "" for token in self.tokens]

    @cached_property
    def key_set(self) -> frozenset[str]:
        return self.keys_in(range(len(self.tokens)))

    def keys_in(self, places: Iterable[int]) -> frozenset[str]:
        return frozenset(filter(None, map(self.keys.__getitem__, places)))

    def things_in(self, places: Iterable[int], *, with_scales: bool = False) -> frozenset[str]:
        """As `keys_in`, but two opposites such as "supply" and "demand" are different things."""
        senses = ((self.keys[n], self.senses.of(self.tokens[n])) for n in places if self.keys[n])
        return frozenset(
            key + "-" * bool(s and s.side < 0 and (with_scales or not s.scale)) for key, s in senses
        )

    @cached_property
    def clauses(self) -> list[Clause]:
        links = self.senses.links
        clauses, start, link = [], 0, ""
        for place, token in enumerate(self.tokens):
            opens = "asides" if token == OPEN else links.get(token, "")
            if opens or token in (PAUSE, CLOSE):
                if place > start and not all(t in links for t in self.tokens[start:place]):
                    clauses.append(Clause(start, place, link, self.keys_in(range(start, place))))
                    link = ""
                # "If A and B" is one condition.
                goes_on = opens == "additions" and clauses and clauses[-1].link in CONDITIONAL
                link = clauses[-1].link if goes_on and clauses[-1].end == place else opens or link
                start = place if token in self.senses.roles["unless"] else place + 1
        return clauses

    def clause_at(self, place: int) -> int:
        return next((n for n, clause in enumerate(self.clauses) if clause.end > place), 0)

    def keys_around(self, number: int) -> frozenset[str]:
        """A clause's keys, and those of its neighbours if it is short."""
        keys = self.clauses[number].keys
        near = self.clauses[max(number - 1, 0) : number + 2] if len(keys) < PHRASE else ()
        return keys.union(*(clause.keys for clause in near))

    def _places(self) -> Iterator[tuple[int, int, Clause]]:
        for number, clause in enumerate(self.clauses):
            for place in range(clause.start, clause.end):
                yield place, number, clause

    @cached_property
    def denials(self) -> list[Denial]:
        senses, denials = self.senses, list[Denial]()
        denying = senses.roles["negations"] | senses.roles["unless"] | senses.roles["non"]
        for place, number, clause in () if denying.isdisjoint(self.tokens) else self._places():
            if self.tokens[place] not in denying:
                continue
            if self._is(place, "non"):
                if key := self.keys[place + 1]:
                    denials.append(Denial(place, number, (key,), False))
                continue
            if self._cancels(place + 1):
                continue
            outright = not (self._is(place, "without") or self._is(place, "unless"))
            again = bool(denials) and denials[-1].clause == number and not denials[-1].conditional
            if outright and again and (senses.one_negation or self._is(place, "nor")):
                continue
            start = clause.start if senses.late_negation and outright else place
            ahead = range(place + 1, clause.end)
            end = next((n for n in ahead if self._is(n, "without")), clause.end)
            reach = tuple(filter(None, self.keys[start:end]))
            reach = reach if senses.late_negation else reach[:REACH] + self._listed(number)
            if denials and denials[-1].place >= place - 2 and denials[-1].reach == reach and again:
                denials.pop()  # "not impossible"
            else:
                denials.append(
                    Denial(place, number, reach, not outright or clause.link in CONDITIONAL)
                )
        return denials

    def _cancels(self, place: int) -> bool:
        """Whether a word undoes the negation before it, as in "never stops pulling".

        It does not if the rubric itself speaks of stopping something.
        """
        if not self._is(place, "hindering"):
            return False
        return self.tokens[place] not in self.senses.own_terms or self.keys[place + 1] in self.verbs

    def _listed(self, number: int) -> tuple[str, ...]:
        """The rest of a list that starts in this clause, as in "no loss, delay or error"."""
        keys: list[str] = []
        for clause in self.clauses[number + 1 :]:
            keys += sorted(clause.keys)
            if clause.link or len(clause.keys) > 2 * PHRASE:
                break
            if any(self._is(n, "alternatives") for n in range(clause.start, clause.end)):
                return tuple(keys)
        return ()

    def _phrase(self, places: Iterable[int], *, forwards: bool) -> frozenset[str]:
        """The first group of adjacent terms at these places.

        When reading forwards, only a determiner may come before it.
        """
        keys: list[str] = []
        for place in places:
            may_lead = not forwards or self.keys[place] or self._is(place, "determiners")
            if self.keys[place] not in ("", AMOUNT):
                keys.append(self.keys[place])
            elif not (self._is(place, "of") if keys else may_lead):
                break
        return frozenset(keys[:PHRASE])

    def _after(self, place: int, clause: Clause) -> frozenset[str]:
        is_noun = self._is(place - 1, "determiners") and self._is(place + 1, "prepositions")
        is_noun |= self._is(place - 2, "any") and self._is(place + 1, "within")  # "a slow rise in"
        start = place + 1 + (is_noun or self._is(place + 1, "of"))
        return self._phrase(range(start, clause.end), forwards=True)

    def _before(self, place: int, clause: Clause) -> frozenset[str]:
        return self._phrase(range(place - 1, clause.start - 1, -1), forwards=False)

    @cached_property
    def directions(self) -> list[Direction]:
        directions: list[Direction] = []
        for place, number, clause in self._places():
            if not (sense := self.senses.of(self.tokens[place])) or not sense.side:
                continue
            earlier, later = (self.senses.of(self.tokens[place + step]) for step in (-1, 1))
            if sense.group == AMOUNT and later and later.scale and later.group != AMOUNT:
                continue
            is_graded = sense.scale and sense.group != AMOUNT and earlier
            side = sense.side  # "less expensive" is one direction
            side *= earlier.side if is_graded and earlier and earlier.group == AMOUNT else 1
            ahead = range(place, min(place + 2 * PHRASE, clause.end))
            than = next((n for n in ahead if self._is(n, "than")), None)
            after, before = self._after(place, clause), self._before(place, clause)
            about = before if than and before else after or before
            other = self._after(than, clause) if than and sense.scale else frozenset()
            directions.append(
                Direction(place, number, sense.group, side, sense.scale, about - other)
            )
            if than and other:
                directions.append(
                    directions[-1]._replace(place=than, side=-side, about=other - about)
                )
        return directions

    def _verb_frame(self, place: int, number: int) -> Frame | None:
        clause, key = self.clauses[number], self.keys[place]
        if self._is(place - 1, "determiners") or self._is(place + 1, "of"):
            return None  # a noun
        if self._is(place, "degrees") or any(self._is(n, "than") for n in range(place, clause.end)):
            return None
        agent = next((n for n in range(place, clause.end) if self._is(n, "by")), None)
        helped = self._is(place - 1, "be") or (
            self._is(place - 2, "be") and not self._is(place - 1, "determiners")
        )
        passive = agent is not None and (helped or (agent == place + 1 and key != AMOUNT))
        if not passive and helped + (key == AMOUNT) + self._is(place + 1, "prepositions") > 1:
            return None  # it has no object: "is kept in", "is rising", "rises with"
        # A subject may be a list, or stand before "which".
        first = number
        while first and (
            self.clauses[first].link == "additions"
            or (first == number and not self.keys_in(range(clause.start, place)))
        ):
            first -= 1
        if first == number and self._is(clause.start, "prepositions"):
            return None  # "In the forest live koalas"
        before = self.things_in(range(self.clauses[first].start, place)) - {key}
        after = self.things_in(range(place + 1, clause.end)) - {key}
        if not after and not self._is(place + 1, "pronouns"):
            return None
        link = CAUSE if key in (CAUSE, AMOUNT) else key
        backwards = passive or self._is(place, "caused_by")
        return (
            Frame(link, after, before, passive=passive) if backwards else Frame(link, before, after)
        )

    def _journey(self, place: int, clause: Clause) -> Iterator[Frame]:
        """The frame of "from A to B". The keys keep their side, so "hot" and "cold" differ."""
        sided = partial(self.things_in, with_scales=True)
        ahead = range(place, min(place + 2 * PHRASE, clause.end))
        if to := next((n for n in ahead if self._is(n, "to") or self._is(n, "into")), 0):
            yield Frame(
                "from", sided(range(place, to)), sided(range(to, min(2 * to - place, clause.end)))
            )

    def _changes(self, place: int, clause: Clause) -> bool:
        return any(self._is(n, "changes") for n in range(clause.start, place))

    @cached_property
    def frames(self) -> list[Frame]:
        return list(self._frames())

    def _frames(self) -> Iterator[Frame]:
        verbs, roles = self.verbs, self.senses.roles
        links = roles["origin"] | roles["into"] | roles["to"]
        for place, number, clause in self._places():
            if clause.link == "asides" or not (
                self.keys[place] in verbs or self.tokens[place] in links
            ):
                continue
            if self.keys[place] in verbs and (frame := self._verb_frame(place, number)):
                yield frame
                near = self._before(place, clause) | self._after(place + frame.passive, clause)
                near |= {f"{key}-" for key in near}
                yield frame._replace(source=frame.source & near, target=frame.target & near)
            elif self._is(place, "origin"):
                yield from self._journey(place, clause)
            elif self._is(place, "into") or (
                self._is(place, "to") and self._changes(place, clause)
            ):
                verb = max(
                    (n for n in range(clause.start, place) if self.keys[n] in verbs), default=0
                )
                between = self._before(
                    place, clause._replace(start=max(clause.start, verb + bool(verb)))
                )
                yield Frame(
                    "into", between or self._before(verb, clause), self._after(place, clause)
                )
        for number, clause in enumerate(self.clauses):
            if clause.link in ("reasons", "results", "conditions") and len(self.clauses) > 1:
                other = self.clauses[number - 1 if number else 1].keys
                ends = (other, clause.keys) if clause.link == "results" else (clause.keys, other)
                yield Frame(CAUSE, *ends, firm=clause.link != "conditions")

    def part(self, clause: Clause) -> "Claim":
        """One clause, as a claim of its own."""
        start, end = clause.start, clause.end
        inside = (m for m in self.mentions if start <= m.start and m.end <= end)
        mentions = [Mention(m.concept, m.start - start, m.end - start) for m in inside]
        return Claim(
            [*self.tokens[start:end], PAUSE], mentions, self.names, self.senses, self.verbs
        )

    def neighbour(self, place: int, step: int) -> str:
        """The nearest token before or after, skipping determiners. A term is given as its key."""
        place += step
        while self._is(place, "determiners"):
            place += step
        if not 0 <= place < len(self.tokens):
            return PAUSE
        return self.keys[place] if is_term(self.tokens[place]) else self.tokens[place]
