"""Other names and abbreviations, in brackets or between commas."""

import re
from dataclasses import replace

from lsa_index.language.concepts.abbreviations import has_letters
from lsa_index.ontologies.drafting.observations import Alias, Definition, Observations
from lsa_index.ontologies.drafting.phrases import Name, Parse, Phrase
from lsa_index.ontologies.drafting.words import is_abbreviation

IN_BRACKETS = 0.6  # the confidence of a definition in brackets, which may be only a remark

_ASIDE = re.compile(
    r"(?<=n)(?:\((?P<cue>R?K|\|)?(?P<bracketed>n(?:[,|]+n)*)[EK]?\)"
    r"|,R?K(?P<called>n(?:\|n)?)[EK]?(?:,|$)"
    r"|,\|(?P<other>n)(?:,(?=R?[BVMD])|$))"
)
_BRACKETS = re.compile(r"\([^()]*\)?")


def take_aliases(parse: Parse, observations: Observations) -> Parse:
    """Records the aliases, and returns the sentence without its brackets and other names."""
    # Twice, for a name that has both, as in "A (B), also called C,".
    rest = _take_asides(_take_asides(parse, observations), observations)
    if match := re.match("n[A:]n$|nAn", rest.kinds):
        one, other = (phrase.name for phrase in rest.nouns(*match.span()))
        if abbreviates(one.text, other.text) or "A" in match[0]:
            observations.aliases.append(Alias(other, one, parse.sentence.text, True))
            return replace(rest, phrases=())
    return rest


def _take_asides(parse: Parse, observations: Observations) -> Parse:
    kinds, text = parse.kinds, parse.sentence.text
    taken: set[int] = set()
    for match in _ASIDE.finditer(kinds):
        named, others = parse.phrases[match.start() - 1], parse.nouns(*match.span())
        if match["other"] and "," in kinds[: match.start()]:  # the end of a list
            continue
        taken.update(range(*match.span()))
        owned = kinds[: match.start() - 1].endswith(("F", "P"))
        cued = bool(
            match["cue"]
            or match["called"]
            or match[0].endswith(",")
            or ",|" in (match["bracketed"] or "")
        )
        for other in others:
            if short := _abbreviated(parse, match.start(), other):
                observations.aliases.append(Alias(short, other.name, text, True))
            elif abbreviates(named.name.text, other.name.text):
                observations.aliases.append(Alias(other.name, named.name, text, True))
            elif owned and not cued and (named.determiner or len(named.words) == 1):
                # "the breakdown of fat (lipolysis)": the name may be for the whole phrase
                if (
                    kinds[: match.start()].endswith("nFn")
                    and named.name.plural == other.name.plural
                ):
                    whole = parse.text(match.start() - 3, match.start())
                    observations.definitions.append(
                        Definition(other.name, whole, text, IN_BRACKETS)
                    )
            elif cued or (len(others) == 1 and _alike(named, other)):
                observations.aliases.append(Alias(named.name, other.name, text, cued))
    for match in _BRACKETS.finditer(kinds):
        start, end = match.span()
        taken.update(range(start, end))
        if re.fullmatch(r"n\(n[FPWEG][^X]+\)", kinds[max(start - 1, 0) : end]):
            name, meaning = parse.phrases[start - 1].name, parse.text(start + 1, end - 1)
            observations.definitions.append(Definition(name, meaning, text, IN_BRACKETS))
    return parse.without(taken)


def abbreviates(short: str, long: str) -> bool:
    letters = "".join(filter(str.isalpha, short.removesuffix("s")))
    return is_abbreviation(short) and len(short) < len(long) and has_letters(long, letters)


def _abbreviated(parse: Parse, end: int, short: Phrase) -> Name | None:
    """The name before `end` that this abbreviates, which may have an "of" in it."""
    last = parse.phrases[end - 1].name
    if abbreviates(short.name.text, last.text):
        return last
    if parse.kinds[:end].endswith(("nFn", "nPn", "n&n")):
        first = parse.phrases[end - 3].name
        text = f"{first.text} {parse.text(end - 2, end)}"
        if abbreviates(short.name.text, text):
            return replace(first, text=text, key=text.lower())
    # Letters need not match, as in "carbon dioxide (CO2)", but "a protocol (TCP)" is an example.
    return last if is_abbreviation(short.name.text) and " " in last.text else None


def _alike(one: Phrase, other: Phrase) -> bool:
    """Could these be two names for one thing, and not a thing and its example, unit or place?"""
    return (
        one.name.plural == other.name.plural
        and not (other.determiner or other.name.proper or one.name.proper)
        and len(other.name.text) > 3
        and not any(map(str.isdigit, other.name.text))
    )
