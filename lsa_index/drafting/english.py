"""Corrections to the tagger's English, and the forms of a verb.

The tagger learned from general prose. In notes it takes many a verb for a noun, as in "Friction
locks the fault", and a term such as "routing table" for a verb and its object.
"""

import re

from lsa_index.drafting.words import Word
from lsa_index.questions.tagging import verb_odds
from lsa_index.text.language import Language

LEAST_VERB_ODDS = -9.0  # a log odds; lower finds rarer verbs, and reads more titles as statements

_PLURAL_FORMS = {"is": "are", "was": "were", "has": "have"}
# Each pattern's group takes the kind beside it.
_CORRECTIONS = [
    (re.compile(pattern), kind)
    for pattern, kind in (
        (r"(?<=[TF])J*([V])", "N"),
        (r"^(V)(?=N+R?[VBM])", "N"),
        (r"(?:^|(?<=[TJV,C:]))R?(G)(?=N)(?!N+T)", "J"),
        (r"(?:^|(?<=[TJPFV]))(E)(?=J*N)", "J"),
        (r"(?:^|(?<=[TJNKPFV]))(G)(?=$|[VBMD,():&F])", "N"),
        (r"(?<=[TN])(J)(?=[VBM])", "N"),
        (r"(?<=N)(#)(?=N|[VBM])", "N"),
    )
]


def correct(words: list[Word], is_heading: bool) -> None:
    for word, after in zip(words, [*words[1:], None], strict=False):
        if word.label == "VVD" and after and after.lower == "by":
            word.kind = "E"
        elif word.kind == "Z" and word.lower == "in":
            word.kind = "P"
    for pattern, kind in _CORRECTIONS:
        for found in pattern.finditer(_kinds(words)):
            words[found.start(1)].kind = kind
    if is_heading:
        return
    for clause in re.finditer(r"[^CW:()]+", _kinds(words)):
        part = words[clause.start() : clause.end()]
        relative = clause.start() > 0 and words[clause.start() - 1].kind == "W"
        if not re.search("[VBMDA>]", clause[0]):
            _find_verb(part, relative)
        _find_second_verbs(part)


def _kinds(words: list[Word]) -> str:
    return "".join(word.kind for word in words)


def is_plural(word: Word) -> bool:
    ends_so = word.text.endswith("s") and not word.lower.endswith(("ss", "us", "is", "ics"))
    return ends_so or (word.label == "NN2" and word.lower.endswith(("a", "i", "ae", "en")))


def _find_verb(words: list[Word], relative: bool) -> None:
    """The likeliest verb that agrees with the noun before it, and has something after it."""
    kinds = _kinds(words)
    places = [
        found.end()
        for found in re.finditer(r"[NI][R,]?(?=[NJR][TNJP#])", kinds)
        if is_plural(words[found.start()]) != words[found.end()].lower.endswith("s")
        and (found[0][-1] != "," or kinds[: found.start()].count(",") == 1)
    ]
    if relative and re.match("N[TNJP#]", kinds):
        places.append(0)
    readings = [
        (verb_odds(words[place].text, "en") + 3 * (kinds[place + 1] == "T"), place)
        for place in places
        if words[place].text.islower()
    ]
    if readings and max(readings)[0] > LEAST_VERB_ODDS:
        words[max(readings)[1]].kind = "V"


def _find_second_verbs(words: list[Word]) -> None:
    """As "stores" in "locks the fault and stores energy"."""
    kinds = _kinds(words)
    if (first := kinds.find("V")) < 0 or not words[first].lower.endswith("s"):
        return
    for found in re.finditer("(?<=[&,])N(?=[TJN])", kinds):
        word = words[found.start()]
        if (
            found.start() > first
            and is_plural(word)
            and verb_odds(word.text, "en") > LEAST_VERB_ODDS
        ):
            word.kind = "V"


def agreeing(relation: str, plural: bool, language: Language) -> str:
    """A relation that starts with a verb in the present tense, as it follows its subject."""
    verb, space, rest = relation.partition(" ")
    for one, many in _PLURAL_FORMS.items():
        if verb in (one, many):
            return (many if plural else one) + space + rest
    lemma = language.lemma(verb)
    third = re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(s|sh|ch|x|z|o)$", r"\1e", lemma)) + "s"
    if verb not in (lemma, third) or verb in ("can", "will", "must") or verb.endswith("ed"):
        return relation
    return (lemma if plural else third) + space + rest
