"""Which words are forms of one word, and which can take each other's place in a name."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set
from itertools import combinations

from lsa_index.text.language import MEMO_WORDS
from lsa_index.text.lexicon import Lexicon
from lsa_index.text.spelling import rewrite_rules

FEWEST_SWAPS = 10  # classes must have names that differ only in two words; fewer may be chance
CONTRAST = 10  # and this many times more classes than are told apart by those two words
MOST_NAMES = 30  # of one class are compared with each other


class Roots(dict[str, str]):
    """From a term to a root that its other forms share: "kidney" for "renal" and "kidneys"."""

    def __init__(self, lexicon: Lexicon) -> None:
        language = lexicon.language
        self._endings = rewrite_rules(language.grammar.endings)
        self._spelled = {
            language.stem(word): plain
            for word in lexicon.spellings
            if (plain := lexicon.speller.plain_stem(word)) != language.stem(word)
        }
        self._listed: dict[str, str] = {}
        for family in language.grammar.word_forms:
            roots = [self._root(language.stem(word)) for word in family.split()]
            self._listed.update(dict.fromkeys(roots, roots[0]))

    def _root(self, term: str) -> str:
        term = self._spelled.get(term, term)
        for pattern, replacement in self._endings:
            root, changed = pattern.subn(replacement, term)
            if changed:
                return root
        return term

    def are_listed(self, one: str, other: str) -> bool:
        """Whether the grammar lists the two terms as different forms of one word."""
        return self._root(one) != self._root(other) and self[one] == self[other]

    def __missing__(self, term: str) -> str:
        if len(self) > MEMO_WORDS:
            self.clear()
        root = self._root(term)
        self[term] = root = self._listed.get(root, root)
        return root


def interchangeable(classes: Iterable[Sequence[Set[str]]]) -> dict[str, tuple[str, ...]]:
    """For each word, those that replace it in synonyms. Each class is the words of its names.

    "Heart defect" beside "heart anomaly", in enough classes, gives "defect" and "anomaly".
    """
    swaps: Counter[tuple[str, ...]] = Counter()
    owners: dict[Set[str], int] = {}
    for number, names in enumerate(classes):
        owners.update(dict.fromkeys(names, number))
        pairs = combinations(names[:MOST_NAMES], 2)
        swaps.update({tuple(sorted(a ^ b)) for a, b in pairs if len(a - b) == len(b - a) == 1})
    usual = [pair for pair, count in swaps.items() if count >= FEWEST_SWAPS]
    words = {word for pair in usual for word in pair}
    around: dict[str, dict[Set[str], int]] = defaultdict(dict)  # the rest of each name of a word
    for name, number in owners.items():
        for word in name & words:
            around[word][name - {word}] = number
    found = defaultdict(list)
    for one, other in sorted(usual):
        shared = around[one].keys() & around[other].keys()
        if CONTRAST * sum(around[one][k] != around[other][k] for k in shared) <= swaps[one, other]:
            found[one].append(other)
            found[other].append(one)
    return {word: tuple(others) for word, others in found.items()}
