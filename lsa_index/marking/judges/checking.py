"""Checks that a sentence with a key point's words also makes the key point's claim."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import NamedTuple

from lsa_index.language.analysis import Sentence
from lsa_index.language.claims import CONDITIONAL, PHRASE, Claim
from lsa_index.language.senses import AMOUNT, CAUSE, Senses
from lsa_index.marking.judges.hedges import hedged_keys, is_list_of
from lsa_index.marking.judges.polarity import (
    AFFIRMED,
    NEGATED,
    TURNED,
    Flip,
    added_negations,
    denied_keys,
    flips,
)
from lsa_index.marking.judges.reading import EssayReader
from lsa_index.marking.judges.roles import has_other_doer, is_swapped
from lsa_index.marking.judges.substitutes import easily_mixed_up, has_other_word, substitutes

# A conflict is weighed by the share of its clause that the sentence has. From the first share, the
# sentence is not evidence for the point. From the second, it contradicts the point.
REFUSING, CONTRADICTING = 0.5, 0.7
PART_OF_POINT = 0.7  # of the whole point must be present for a clause of it to count in full
WHOLE = 0.9  # of the point must be in one clause, for that clause to be checked alone
ON_POINT = 0.5  # of the sentence's clause must be about the point, or the rules misread it
REPLY = 0.25  # of the point is enough, in a sentence that has almost nothing else
# Of its strength is kept by a sentence on something else, with none of the point's verbs.
ONLY_NAMES = 0.75
LONG = 16  # different terms; a longer sentence has too many claims to separate
# A sentence is a guess if this much of what it shares with the point is in a list of options.
HEDGE = 0.25
NOT_DENIED = 0.7  # of its strength is kept by a sentence that lacks the point's negation
SWAPPED, HEDGED, NOT_CLAIMED = "swapped roles", "one of several guesses", "not claimed"
MISCONCEPTION, MODEL, OTHER_WORD = "misconception", "different meaning", "a word is replaced"
_WRONG = (f"wrong {kind}" for kind in ("number", "letter", "name", "concept"))
# Saved assignments store positions in this list, so add only at its end.
REASONS = (
    *("", NEGATED, AFFIRMED, TURNED, *_WRONG, SWAPPED, HEDGED, NOT_CLAIMED, MISCONCEPTION, MODEL),
    OTHER_WORD,
)


class Check(NamedTuple):
    kept: float = 1.0  # the share of the sentence's support for the point that is kept
    contradicts: bool = False
    reason: str = ""


class Checker:
    """`weights` are those of the points' terms, and `verbs` are the terms that are verbs."""

    def __init__(
        self,
        points: Sequence[Sentence],
        reader: EssayReader,
        senses: Senses,
        weights: Mapping[str, float],
        verbs: Set[str],
    ) -> None:
        lexicon, asked = reader.lexicon, reader.echoes.terms
        self._lexicon, self._senses, self._rivals = lexicon, senses, reader.concepts.rivals
        self._weights = {senses.key(term): weight for term, weight in weights.items()}
        self._asked = frozenset(map(senses.key, asked))
        mutual = set(map(senses.key, senses.roles["mutual"]))
        self._verbs = ({CAUSE} | set(map(senses.key, verbs))) - mutual
        self._points = list(map(self.claim, points))
        self._mixed_up = easily_mixed_up(self._points, verbs, self._asked)
        self._is_reported = lexicon.language.grammar.is_reported

    def claim(self, sentence: Sentence) -> Claim:
        names = self._lexicon.names(sentence.text)
        return Claim(sentence.marked, sentence.mentions, names, self._senses, self._verbs)

    def _weight(self, keys: Iterable[str]) -> float:
        return sum(self._weights.get(key, 0) for key in sorted(keys))

    def _share(self, keys: Set[str], present: Set[str]) -> float:
        return self._weight(keys & present) / (self._weight(keys) or 1)

    def check(self, row: int, text: str, sentence: Claim) -> Check:
        """`row` is the index of one wording of a key point."""
        point = self._points[row]
        if not point.clauses or not sentence.clauses:
            return Check()
        if is_list_of(point, sentence):
            return Check(0, reason=NOT_CLAIMED)
        conflict = self._in_parallel(point, sentence) or self._conflict(point, sentence)
        if len(sentence.key_set) > max(LONG, 2 * len(point.key_set)) and conflict.kept < NOT_DENIED:
            return Check(NOT_DENIED)
        if self._is_question(text, sentence) or (conflict.contradicts and self._is_reported(text)):
            return Check(0, reason=NOT_CLAIMED)
        hedged = hedged_keys(point, sentence, self._asked, self._mixed_up)
        is_hedge = (
            self._share((point.key_set & sentence.key_set) - self._asked | hedged, hedged) >= HEDGE
        )
        if is_hedge:
            return Check(0, reason=HEDGED)
        is_unsure = conflict.kept and not conflict.reason and has_other_word(point, sentence)
        return conflict._replace(reason=OTHER_WORD) if is_unsure else conflict

    def _in_parallel(self, point: Claim, sentence: Claim) -> Check | None:
        """In "exports rise and imports fall", each clause is checked by itself."""
        groups = {direction.group for direction in point.directions}
        shared = groups | (point.key_set & sentence.key_set) - self._asked - {AMOUNT}
        alike = [clause for clause in sentence.clauses if clause.keys >= shared]
        is_plain = all(clause.link in ("", "additions", "contrasts") for clause in alike)
        if len(point.clauses) > 1 or len(groups) < 2 or len(alike) < 2 or not is_plain:
            return None
        checks = (self._conflict(point, sentence.part(clause)) for clause in alike)
        return max(checks, key=lambda check: (check.kept, not check.contradicts))

    def _is_question(self, text: str, sentence: Claim) -> bool:
        roles, first = self._senses.roles, sentence.tokens[0]
        statement = sentence.keys[0] or first in roles["determiners"] | roles["pronouns"]
        return text.endswith("?") and (not statement or text.startswith("¿"))

    def _conflict(self, point: Claim, sentence: Claim) -> Check:
        if added := added_negations(point, sentence):
            # "Not B if not A" is "not B unless A", so it does not deny "B if A".
            is_inverse = added == 2 and len({d.conditional for d in sentence.denials}) > 1
            return Check(NOT_DENIED, reason=NEGATED) if is_inverse else Check(0, True, NEGATED)
        turned = flips(point, sentence, self._asked)
        if check := self._substituted(point, sentence, REFUSING):
            # "Type 2 is not caused by X" is right, and says nothing about type 1.
            negated = any(flip.kind != TURNED for flip in turned)
            return check._replace(contradicts=check.contradicts and not negated)
        for flip in turned:
            fit = self._fit(point, flip.point_clause, sentence.key_set)
            if self._is_reply(point, sentence):
                fit = max(fit, CONTRADICTING)
            if fit >= REFUSING and self._own(point, sentence, flip.sentence_clause) >= ON_POINT:
                check = self._flipped(flip, fit, point, sentence)
                # Two opposites in one clause may cancel out, as in "apart from the other pole".
                twice = [f.scale for f in turned if f.sentence_clause == flip.sentence_clause]
                return check._replace(contradicts=check.contradicts and twice != [False, False])
        if is_swapped(point, sentence):
            return Check(0, self._share(point.key_set, sentence.key_set) >= REFUSING, SWAPPED)
        # In "A does X and B does Y", all the words may be right but in the wrong clauses.
        things = point.key_set - {d.group for d in point.directions}
        best = max(sentence.clauses, key=lambda clause: self._weight(clause.keys & things))
        if best.keys != sentence.key_set and len(best.keys) >= PHRASE and not turned:
            half = sentence.part(best)
            if check := self._substituted(point, half, WHOLE, point.key_set):
                return check
            alone = (
                best.keys == point.key_set and not sentence.denials and best.link not in CONDITIONAL
            )
            if alone and any(not flip.scale for flip in flips(point, half, self._asked)):
                return Check(0, True, TURNED)
        if has_other_doer(point, sentence):
            return Check(0, reason=SWAPPED)
        doing = point.key_set & (self._verbs | {d.group for d in point.directions if d.scale})
        other = 2 * len(sentence.key_set - point.key_set - self._asked) > len(sentence.key_set)
        only_names = other and bool(doing) and doing.isdisjoint(sentence.key_set)
        return Check(self._kept(point, sentence) * (ONLY_NAMES if only_names else 1))

    def _substituted(
        self, point: Claim, sentence: Claim, least: float, needed: Set[str] = frozenset()
    ) -> Check | None:
        replaced = substitutes(point, sentence, self._rivals, self._mixed_up)
        filled = sentence.key_set.union(*(substitute.keys for substitute in replaced))
        others = sentence.keys_in(substitute.other for substitute in replaced)
        for substitute in replaced:
            fit = self._fit(point, point.clause_at(substitute.place), filled)
            fit = self._share(needed, filled) if needed else fit
            own = self._own(point, sentence, sentence.clause_at(substitute.other), others)
            if fit >= least and own >= ON_POINT:
                sure = fit >= CONTRADICTING and not sentence.key_set.isdisjoint(point.key_set)
                return Check(0, sure, f"wrong {substitute.kind}")
        return None

    def _is_reply(self, point: Claim, sentence: Claim) -> bool:
        """Whether this is a short answer whose subject is in the question: "they are not
        connected".
        """
        shared = sentence.key_set & point.key_set
        foreign = sentence.key_set - shared - self._asked
        return 2 * len(foreign) <= len(shared) and self._whole(point, shared) >= REPLY

    def _whole(self, point: Claim, present: Set[str]) -> float:
        """How much of the point is present. One important word is never most of a long point."""
        new = point.key_set - self._asked or point.key_set
        return min(self._share(point.key_set, present), 2 * len(new & present) / (len(new) or 1))

    def _fit(self, point: Claim, clause: int, present: Set[str]) -> float:
        """How much of a clause of the point is present, and of the point as a whole."""
        of_clause = self._share(point.keys_around(clause) - {AMOUNT}, present)
        return min(of_clause, self._whole(point, present) / PART_OF_POINT)

    def _flipped(self, flip: Flip, fit: float, point: Claim, sentence: Claim) -> Check:
        unclear = flip.kind == AFFIRMED and self._may_deny(flip, point, sentence)
        if unclear or (flip.kind != TURNED and flip.conditional):
            return Check(NOT_DENIED * (not self._asked >= point.key_set), reason=flip.kind)
        if flip.kind == NEGATED and self._is_afterthought(flip, point, sentence):
            return Check(NOT_DENIED, reason=flip.kind)
        # A condition ("if ...") claims nothing, unless the point has a condition too.
        supposed = [c.keys for c in sentence.clauses if c.link in CONDITIONAL]
        shared = any(c.link in CONDITIONAL for c in point.clauses)
        asserted = shared or not (supposed or flip.conditional)
        return Check(0, fit >= CONTRADICTING and asserted, flip.kind)

    def _is_afterthought(self, flip: Flip, point: Claim, sentence: Claim) -> bool:
        """Whether the sentence states most of the point, with its verb, and denies a detail."""
        denial = next(d for d in sentence.denials if d.clause == flip.sentence_clause)
        clause = sentence.clauses[denial.clause]
        start = 0 if clause.link in ("contrasts", "results") else clause.start
        stated = sentence.keys_in(range(start, denial.place)) & point.key_set
        late = self._senses.late_negation
        return not late and bool(stated & self._verbs) and 2 * len(stated) > len(point.key_set)

    def _may_deny(self, flip: Flip, point: Claim, sentence: Claim) -> bool:
        """Whether the sentence may have the negation in other words, such as "stops" or
        "elsewhere".
        """
        prefixed = (d for d in point.denials if point.tokens[d.place] in self._senses.roles["non"])
        if any(flip.head in denial.reach for denial in prefixed):
            return False  # "non-toxic" has no other place for its negation
        clause = sentence.clauses[flip.sentence_clause]
        is_plain = all(d.conditional or d.clause != flip.sentence_clause for d in sentence.denials)
        if is_plain and clause.keys == point.key_set:
            return False
        if sentence.denials or len(point.denials) > 1 or clause.link == "contrasts":
            return True
        senses = self._senses
        other = [
            t
            for t in sentence.tokens[clause.start : clause.end]
            if senses.is_content(t) and t not in point.tokens
        ]
        lessening = any((sense := senses.of(token)) and sense.side < 0 for token in other)
        hindering = not senses.roles["hindering"].isdisjoint(other)
        return lessening or hindering or flip.head not in clause.keys

    def _own(
        self, point: Claim, sentence: Claim, clause: int, also: Set[str] = frozenset()
    ) -> float:
        """How much of a clause of the sentence is about the point."""
        alone = sentence.clauses[clause].keys
        keys = alone if alone == point.key_set else sentence.keys_around(clause)
        own = keys & (point.key_set | also)
        return len(own) / (len(own) + len(keys - own - self._asked) or 1)

    def _kept(self, point: Claim, sentence: Claim) -> float:
        """Negated words do not support the point, unless the point has a negation too."""
        shared = point.key_set & sentence.key_set
        if any(point.clauses[denial.clause].link != "asides" for denial in point.denials):
            if sentence.denials or not point.key_set:
                return 1.0
            return NOT_DENIED * (not self._asked >= point.key_set)
        if not sentence.denials:
            agreeing = {(d.group, d.side) for d in sentence.directions}
            agreeing &= {(d.group, d.side) for d in point.directions}
            opposed = {d.group for d in point.directions if not d.scale} & shared
            return 1 - self._share(shared, opposed - {group for group, _ in agreeing})
        if len(sentence.denials) > 1:
            return 1.0
        sides = {(d.group, d.side) for d in point.directions}
        turned = (d.group for d in sentence.directions if d.scale or (d.group, -d.side) in sides)
        if not denied_keys(sentence).isdisjoint(turned):
            return 1.0  # "not as fast as"
        lost = denied_keys(sentence) - denied_keys(point)
        return 1 - self._share(shared, lost)
