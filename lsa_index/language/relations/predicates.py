"""What kind of link a property is, and the words with which a text can say it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from lsa_index.language.concepts.names import NameIndex
from lsa_index.language.lexicon import listed_tokens
from lsa_index.language.senses import AMOUNT, CAUSE, Senses
from lsa_index.language.syntax import MAY_BE_VERB
from lsa_index.language.tagging import MODELS, verb_odds
from lsa_index.language.tokens import PUNCTUATION, is_term
from lsa_index.language.words import split_name, words

OFTEN_VERB = -1.0  # log odds, like MAY_BE_VERB

Sides = tuple[frozenset[str], frozenset[str]]


class Form(Enum):
    IS_A = auto()
    VERB = auto()  # "eats", "is part of": a text must use it, or another word for it
    AMOUNT = auto()  # "increases": more of the subject gives more of the object, or less
    ROLE = auto()  # "capital", "has habitat": a noun for what the object is to the subject


@dataclass(frozen=True)
class Wording:
    roots: frozenset[str]  # any one of these says the predicate
    others: frozenset[str] = frozenset()  # the name's other words, which a text may leave out
    preposition: str = ""  # before the object
    is_inverse: bool = False  # it is said from the object to the subject
    sign: int = 1  # -1 if it says the opposite, and 0 if it only counts when it is denied


@dataclass(frozen=True)
class Predicate:
    form: Form
    wordings: tuple[Wording, ...] = ()
    side: int = 0  # of an amount: 1 for more, -1 for less
    is_mutual: bool = False
    is_negative: bool = False  # its own name has a negation


class PredicateReader:
    def __init__(self, index: NameIndex, senses: Senses) -> None:
        self._index, self._senses = index, senses
        self._language = index.lexicon.language
        grammar = self._language.grammar
        causing = f"{grammar.causes} | {grammar.caused_by}"
        # Each pair has the words that mean the same, and the words for the inverse.
        self._alike = list(self._sides([*grammar.predicates, causing]))
        self._alike += [(same, frozenset()) for same, _ in self._sides(grammar.opposites)]
        self._scales = list(self._sides(grammar.scales))
        self._influence = next(self._sides([grammar.influence]))

    def _roots(self, tokens: Iterable[str]) -> frozenset[str]:
        return frozenset(map(self._index.roots.__getitem__, tokens))

    def _sides(self, entries: Iterable[str]) -> Iterator[Sides]:
        for entry in entries:
            sides = entry.partition("|")[::2]
            one, other = (self._roots(listed_tokens(self._language, side)) for side in sides)
            yield from ((one, other), (other, one))

    def __call__(
        self, names: Sequence[str], inverses: Sequence[str] = (), *, is_symmetric: bool = False
    ) -> Predicate:
        """`names` are the property's, its label first. `inverses` are those of its inverses."""
        label, roles = split_name(names[0]), self._senses.roles
        tokens = self._tokens(label)
        main = self._main(tokens)
        sense = self._senses.of(main)
        wordings = [wording for name in names for wording in self._wordings(name)]
        for wording in (wording for name in inverses for wording in self._wordings(name)):
            wordings.append(replace(wording, is_inverse=not wording.is_inverse))
        is_plain = len(tokens) == 1 and main not in roles["degrees"] - roles["lowering"]
        if sense and sense.group == AMOUNT and is_plain:
            form = Form.AMOUNT
        else:
            form = Form.ROLE if self._is_noun(label, tokens) else Form.VERB
        if form is Form.AMOUNT or (sense and sense.group == CAUSE):  # "has no effect on" denies it
            affects, depends = self._influence
            is_inverse = wordings[0].is_inverse
            wordings.append(Wording(affects, is_inverse=is_inverse, sign=0))
            wordings.append(Wording(depends, is_inverse=not is_inverse, sign=0))
        is_identity = main in roles["be"] and not any(map(is_term, tokens))
        negations = roles["negations"] - roles["without"] - {main}
        return Predicate(
            form,
            tuple(wordings),
            sense.side if sense else 0,
            is_mutual=is_symmetric or is_identity or main in roles["mutual"],
            is_negative=not negations.isdisjoint(tokens),
        )

    def _tokens(self, name: str) -> list[str]:
        return [t for t in self._index.lexicon.tokens(split_name(name)) if t not in PUNCTUATION]

    def _main(self, tokens: Sequence[str]) -> str:
        """The word that a text cannot leave out. For "has" it is a stop word."""
        content, terms = filter(self._senses.is_content, tokens), filter(is_term, tokens)
        return next(content, None) or next(terms, None) or (tokens[-1] if tokens else "_")

    def _forms(self, token: str, name: str) -> set[str]:
        """With its dictionary form, so that "is driven by" finds "drives"."""
        language = self._language
        typed = (word for word in words(split_name(name)) if language.stem(word) == token)
        return {token, *(language.stem(language.lemma(word)) for word in typed)}

    def _wordings(self, name: str) -> Iterator[Wording]:
        roles, tokens = self._senses.roles, self._tokens(name)
        main = self._main(tokens)
        root = self._index.roots[main]
        last = tokens[-1] if tokens and tokens[-1] != main else ""
        is_passive = not roles["by"].isdisjoint(tokens[1:])
        own = Wording(
            self._roots(roles["be"] if main in roles["be"] else self._forms(main, name)),
            self._roots(filter(is_term, tokens)) - {root},
            last if last in roles["prepositions"] and not is_passive else "",
            is_passive,
        )
        yield own
        for same, inverse in self._groups(root):
            if root in same:
                yield replace(own, roots=same)
                yield Wording(inverse, is_inverse=not is_passive)
        for same, opposite in self._scales:
            if root in same:
                yield from (replace(own, roots=same), replace(own, roots=opposite, sign=-1))

    def _groups(self, root: str) -> list[Sides]:
        affects, depends = self._influence
        if root not in affects | depends:
            return self._alike
        # A text that says how a thing changes also says that it changes.
        affects = affects.union(*self._scales[0], self._roots(self._senses.roles["causes"]))
        return [(affects, depends), (depends, affects)]

    def _is_noun(self, label: str, tokens: Sequence[str]) -> bool:
        roles, code = self._senses.roles, self._language.code
        if not any(map(is_term, tokens)) or tokens[-1] in roles["prepositions"] | roles["than"]:
            return False
        if tokens[0] in roles["helpers"] | roles["be"]:
            return tokens[0] in roles["having"]
        if code not in MODELS or (len(tokens) == 1 and self._senses.is_listed(tokens[0])):
            return False
        first = words(label)[0]
        is_inflected = first.endswith("s") and self._language.lemma(first) != first  # "stores"
        if len(tokens) > 1 and all(map(is_term, tokens)) and not is_inflected:
            return True
        if is_inflected:
            return verb_odds(self._language.lemma(first), self._language) < MAY_BE_VERB
        return verb_odds(first, self._language) < OFTEN_VERB
