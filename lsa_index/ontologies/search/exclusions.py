"""What a query says that it is not about, as in "headache (not migraine)" and "no fever"."""

import re

from lsa_index.language.layout import Layout
from lsa_index.language.negation import REACH, Denial
from lsa_index.language.text import Reader
from lsa_index.language.words import Language

SHORTEST_ROOT = 4  # letters, beside an affix such as "un" or "less"


class Exclusions:
    def __init__(self, language: Language) -> None:
        self._language, self._reader, grammar = language, Reader(language), language.grammar
        before = "|".join(grammar.negative_prefixes.split()) or "(?!)"
        after = "|".join(grammar.negative_suffixes.split()) or "(?!)"
        root = rf"(\w{{{SHORTEST_ROOT},}})"
        self._affixed = re.compile(rf"\b(?:{root}(?:{after})|(?:{before}){root})\b", re.I)

    def split(self, text: str) -> tuple[str, list[str]]:
        """The text without what it excludes, and each phrase that it excludes."""
        layout = self._reader.sentence(text).layout
        kept, phrases, done = [], [], 0
        for denial in (d for d in layout.denials if _excludes(layout, d)):
            items = [_within_reach(layout, denial, i) for i in denial.items if layout.keys_in(i)]
            if not items:
                continue
            last = max(denial.place, items[-1][-1])
            if items[0][0] < denial.place and layout.has(denial.place + 1, "presence"):
                last += 1  # "fever not seen"
            start, end = layout.offsets(min(denial.place, items[0][0]), last)
            if start >= done:
                kept.append(text[done:start])
                phrases += [part for i in items for part in layout.text(i[0], i[-1]).split("/")]
                done = end
        return " ".join([*kept, text[done:]]), phrases

    def lacking(self, text: str) -> set[str]:
        """The terms that a concept's text says are absent, as in "Absent hair" or "Hairless"."""
        layout = self._reader.sentence(text).layout
        phrases = [layout.text(i[0], i[-1]) for d in layout.denials for i in d.items if i]
        phrases += [match[1] or match[2] for match in self._affixed.finditer(text)]
        return {term for phrase in phrases for term in self._language.terms(phrase)}


def _excludes(layout: Layout, denial: Denial) -> bool:
    """ "Absent kidney" and "no-reflow" name what is wanted."""
    end = layout.offsets(denial.place, denial.place)[1]
    return layout.has(denial.place, "exclusions") and layout.words.paragraph[end : end + 1] != "-"


def _within_reach(layout: Layout, denial: Denial, item: range) -> range:
    """A negation that starts its clause reaches to the clause's end."""
    terms = [place for place in item if layout.keys[place]]
    if len(terms) <= REACH or denial.place == layout.clauses[denial.clause].start:
        return item
    return range(item.start, terms[REACH - 1] + 1)
