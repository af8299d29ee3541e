"""Which words mean the same, and which mean the opposite, for the words of one rubric."""

from collections.abc import Sequence, Set
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from lsa_index.language.analysis import Sentence
from lsa_index.language.lexicon import listed_tokens
from lsa_index.language.tokens import is_term
from lsa_index.language.words import Language

AMOUNT, CAUSE = "~0", "~cause"  # the groups of "more" and "less", and of "lead to"
SHORTEST_ROOT = 5  # letters after a prefix, so that "inform" is not the opposite of "form"

_LINKS = "unless contrasts conditions reasons results relatives asides additions".split()
_NO_CONTENT = "negations non unless contrasts additions prepositions".split()
ROLES = """negations neutral unless without nor hindering determiners prepositions of by than into
    to origin changes be pronouns additions alternatives contrasts conditions reasons results
    relatives asides examples causes caused_by mutual approximately degrees instructions
    absence presence articles helpers pointing placing holding lowering amounts
    kinds naming having making alongside linking
    any another within supposing confirming removing non""".split()


class Sense(NamedTuple):
    group: str
    side: int  # 1 or -1 in a group of opposites; 0 in a group of synonyms
    scale: bool = False


class Senses:
    def __init__(self, language: Language, texts: Sequence[Sentence], verbs: Set[str]) -> None:
        """`texts` are the rubric's wordings, and `verbs` are their terms that are verbs."""
        grammar = language.grammar
        self.roles = {name: listed_tokens(language, getattr(grammar, name)) for name in ROLES}
        self.own_terms = frozenset(verbs).union(*(text.terms for text in texts))
        self.links = {token: role for role in reversed(_LINKS) for token in self.roles[role]}
        self.one_negation, self.late_negation = grammar.one_negation, grammar.late_negation
        self._of = dict.fromkeys(self.roles["causes"] | self.roles["caused_by"], Sense(CAUSE, 0))
        for number, entry in enumerate((*grammar.scales, *grammar.opposites, *grammar.synonyms)):
            sides = entry.split("|")
            for listed, side in zip(sides, (1, -1) if len(sides) > 1 else (0,), strict=True):
                for token in listed_tokens(language, listed):
                    sense = Sense(f"~{number}", side, number < len(grammar.scales))
                    self._of.setdefault(token, sense)
        self._function = frozenset().union(*(self.roles[name] for name in _NO_CONTENT))
        for text in texts:
            for thing in self._things(text.marked) - verbs:
                del self._of[thing]
        than = self.roles["than"]
        compared = {one for t in texts for one, other in pairwise(t.marked) if other in than}
        for word in (word for text in texts for word in language.content_words(text.text)):
            self._add_prefixed(word, language)
            if language.stem(word) in compared:  # "denser" and "dense" make a scale of their own
                sense = self._of.get(language.stem(word), Sense(language.stem(word), 1))
                for form in (word, language.lemma(word)) if sense.side else ():
                    self._of.setdefault(language.stem(form), sense._replace(scale=True))

    @cached_property
    def roles_of(self) -> dict[str, frozenset[str]]:
        """For each listed token, the names of its lists."""
        tokens = frozenset().union(*self.roles.values())
        return {t: frozenset(name for name, own in self.roles.items() if t in own) for t in tokens}

    def _things(self, tokens: Sequence[str]) -> Set[str]:
        """Words of direction that name a thing here, as in "the initial drop"."""
        things, in_phrase = set(), False
        links = self.roles["determiners"] | self.roles["prepositions"] | self.roles["than"]
        for place, token in enumerate(tokens[:-1]):
            ends = not is_term(after := tokens[place + 1]) and after not in links
            if (
                in_phrase
                and ends
                and self.key(token) == AMOUNT
                and not token.endswith(("er", "est"))
            ):
                things.add(token)
            in_phrase = token in self.roles["determiners"] or (
                is_term(token) and tokens[place - 1] in self.roles["determiners"]
            )
        return things

    def _add_opposites(self, ones: Sequence[str], others: Sequence[str]) -> None:
        known = self._of.get(ones[0], Sense(ones[0], 1))
        for terms, sign in ((ones, 1), (others, -1)) if known.side else ():
            for term in terms:
                self._of.setdefault(term, known._replace(side=sign * known.side))

    def _add_prefixed(self, word: str, language: Language) -> None:
        """Adds opposites by prefix, such as "hypertonic" and "hypotonic", or "stable" and
        "unstable".
        """
        for entry in language.grammar.opposite_prefixes:
            sides = [side.split() for side in entry.split("|")]
            root = min((word.removeprefix(prefix) for side in sides for prefix in side), key=len)
            if len(word) > len(root) >= SHORTEST_ROOT:
                self._add_opposites(*([language.stem(p + root) for p in side] for side in sides))
        prefixes = language.grammar.negative_prefixes.split()
        for root in dict.fromkeys([*(word.removeprefix(prefix) for prefix in prefixes), word]):
            if len(root) >= SHORTEST_ROOT and language.in_dictionary(root):
                negative = [p + root for p in prefixes if language.in_dictionary(p + root)]
                if negative:
                    self._add_opposites([language.stem(root)], list(map(language.stem, negative)))

    def of(self, token: str) -> Sense | None:
        return self._of.get(token)

    def key(self, token: str) -> str:
        """One key for a word, its synonyms and its opposites."""
        return sense.group if (sense := self._of.get(token)) else token

    def is_content(self, token: str) -> bool:
        return is_term(token) and token not in self._function
