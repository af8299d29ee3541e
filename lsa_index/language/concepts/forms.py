"""Which words are forms of one word, and which can take each other's place in a name."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set
from itertools import combinations

from lsa_index.language.lexicon import Lexicon
from lsa_index.language.spelling import rewrite_rules
from lsa_index.language.words import MEMO_WORDS

# Two words can replace each other if they do so in the synonyms of this many classes.
FEWEST_SWAPS = 10
CONTRAST = 10  # and in this many times more classes than those two words distinguish
MOST_NAMES = 30  # at most this many names of one class are compared


class Roots(dict[str, str]):
    """Maps a term to the root that all its forms share: "kidney" for "renal" and "kidneys"."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._language = language = lexicon.language
        self._forms = {word for family in language.grammar.word_forms for word in family.split()}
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

    def are_listed(self, word: str, name: str) -> bool:
        """Whether the grammar lists `name` as another form of `word`. "Hepatitis" is no liver."""
        stems = map(self._language.stem, (word, name))
        is_listed = not self._forms.isdisjoint(self._language.lemmas(name))
        return (name in self._forms or is_listed) and len({self[stem] for stem in stems}) == 1

    def __missing__(self, term: str) -> str:
        if len(self) > MEMO_WORDS:
            self.clear()
        root = self._root(term)
        self[term] = root = self._listed.get(root, root)
        return root


def interchangeable(classes: Iterable[Sequence[Set[str]]]) -> dict[str, tuple[str, ...]]:
    """For each word, the words that replace it in synonyms.

    A class is given as the words of each of its names. If enough classes have both "X defect" and
    "X anomaly", then "defect" and "anomaly" can replace each other.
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
    substitutes = defaultdict(list)
    for one, other in sorted(usual):
        shared = around[one].keys() & around[other].keys()
        if CONTRAST * sum(around[one][k] != around[other][k] for k in shared) <= swaps[one, other]:
            substitutes[one].append(other)
            substitutes[other].append(one)
    return {word: tuple(others) for word, others in substitutes.items()}
