"""What a query says that it is not about, as in "headache (not migraine)" and "no fever"."""

import re
from collections.abc import Iterator

from lsa_index.language.words import Language, words

REACH = 4  # terms after a "not" inside a clause; more would include the next statement
_CLAUSE_END = r"[;:!?()\[\]\n\u2013\u2014]|\.(?!\d)|\s-\s"


def _any_of(entries: str) -> str:
    """A pattern for the entries of a word list. It does not match in a word such as "no-reflow"."""
    phrases = (
        re.escape(entry).replace("_,", r"\s*(?:[^\w\s]|$)").replace(r"\*", r"\w+")
        for entry in sorted(entries.split(), key=len, reverse=True)
    )
    choices = "|".join(phrase.replace("_", r"\s+") for phrase in phrases) or "(?!)"
    return rf"(?<![\w-])(?:{choices})(?![\w-])"


class Exclusions:
    def __init__(self, language: Language) -> None:
        self._language, grammar = language, language.grammar
        cue, late = _any_of(grammar.exclusions), _any_of(grammar.late_exclusions)
        either = _any_of(f"{grammar.alternatives} {grammar.nor}")
        links = _any_of(
            f"{grammar.additions} {grammar.contrasts} {grammar.relatives} {grammar.reasons} "
            f"{grammar.conditions} {grammar.alongside}"
        )
        self._cue = re.compile(rf"{_any_of(grammar.neutral)}|(?P<cue>{cue})", re.I)
        self._late = re.compile(rf"[\s:=(\u2013-]*{late}(?=\s*(?:[,;)\n]|\.(?!\s*\d)|$))", re.I)
        self._end = re.compile(rf"{_CLAUSE_END}|{links}|(?<![\w-])(?={cue})|$", re.I)
        self._start = re.compile(rf"{_CLAUSE_END}|,|{links}", re.I)
        self._either = re.compile(rf"{either}|/", re.I)
        before, after = (
            "|".join(affixes.split()) or "(?!)"
            for affixes in (grammar.negative_prefixes, grammar.negative_suffixes)
        )
        self._affixed = re.compile(rf"\b(?:(\w{{4,}})(?:{after})|(?:{before})(\w{{4,}}))\b", re.I)
        lacking = f"{grammar.negations} {grammar.lacking}".split()
        self._lacking = set(map(language.stem, set(lacking) - set(grammar.exclusions.split())))

    def split(self, text: str) -> tuple[str, list[str]]:
        """The text without what it excludes, and each phrase that it excludes."""
        kept, phrases, place = [], [], 0
        for start, end, excluded in sorted([*self._before_cues(text), *self._after_cues(text)]):
            if start >= place and (
                excluded := [p.strip() for p in excluded if self._language.terms(p)]
            ):
                kept.append(text[place:start])
                phrases += excluded
                place = end
        return " ".join([*kept, text[place:]]), phrases

    def _before_cues(self, text: str) -> Iterator[tuple[int, int, list[str]]]:
        for cue in self._late.finditer(text):
            phrase = self._start.split(text[: cue.start()])[-1]
            if len(self._language.terms(phrase)) <= REACH:
                yield cue.start() - len(phrase), cue.end(), [phrase]

    def _after_cues(self, text: str) -> Iterator[tuple[int, int, list[str]]]:
        for cue in self._cue.finditer(text):
            if not (cue["cue"] and (end := self._end.search(text, cue.end()))):
                continue
            # A comma ends it, except in a list such as "no fever, cough or rash".
            items = text[cue.end() : end.start()].split(",")
            last = max((n for n, item in enumerate(items) if self._either.search(item)), default=0)
            if any(len(self._language.terms(item)) > REACH for item in items[:last]):
                last = 0
            *first, final = items[: last + 1]
            opens_clause = not self._start.split(text[: cue.start()])[-1].strip()
            scope = ",".join([*first, final if opens_clause else self._within_reach(final)])
            phrases = [part for item in scope.split(",") for part in self._either.split(item)]
            yield cue.start(), cue.end() + len(scope), phrases

    def _within_reach(self, text: str) -> str:
        count = 0
        for token in re.finditer(r"\S+", text):
            count += len(self._language.token_terms(token[0]))
            if self._either.fullmatch(token[0]):
                count = 0
            elif count > REACH:
                return text[: token.start()]
        return text

    def lacking(self, text: str) -> set[str]:
        """The terms that a concept's text says are absent, as in "Hair loss" or "Hairless"."""
        language = self._language
        kept, phrases = self.split(text)
        phrases += [
            clause
            for clause in re.split(rf"{_CLAUSE_END}|,", kept)
            if not self._lacking.isdisjoint(map(language.stem, words(clause)))
        ]
        phrases += [match[1] or match[2] for match in self._affixed.finditer(text)]
        return {term for phrase in phrases for term in language.terms(phrase)}
