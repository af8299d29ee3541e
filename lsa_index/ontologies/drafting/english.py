"""Corrections to the tagger's English, and the forms of a verb.

The tagger was trained on general prose. In notes it often tags a verb as a noun, as in "Friction
locks the fault". It also tags a term such as "routing table" as a verb and its object.
"""

import re
from functools import cache

from lsa_index.language.tagging import reading_odds
from lsa_index.language.words import Language, get_language
from lsa_index.ontologies.drafting.words import Word, is_abbreviation

LEAST_VERB_ODDS = -9.0  # a log odds; lower finds rarer verbs, and reads more titles as statements
LEAST_NOUN_ODDS = -3.0  # the same, for an adjective in the place of an object
# Added to a verb's odds: before an article, and if it agrees only with an earlier noun.
BEFORE_ARTICLE, FAR_AGREEMENT = 3.0, -3.0

_MODALS = ("can", "will", "must", "shall")
_PLURAL_FORMS = {"is": "are", "was": "were", "has": "have"}
# The last word of each match gets the kind that is given with the pattern.
_CORRECTIONS = [
    (re.compile(pattern), kind)
    for pattern, kind in (
        (r"(?<=[TF])J*([V])", "N"),
        (r"^V(?=N+R?[VBM])|N,[JN]+&V(?=N$)", "N"),
        (r"(?:^|(?<=[TJV,C:]))R?(G)(?=N)(?!N+T)", "J"),
        (r"(?:^|(?<=[TJPFV]))(E)(?=J*N)", "J"),
        (r"(?:^|(?<=[TJNKPFV]))(G)(?=$|[VBMD,():&F])", "N"),
        (r"(?<=[TN])(J)(?=[VBM])|(?<=T)(J)(?=[W(]|$)", "N"),
        (r"(?<=N)(#)(?=[NVBM(])", "N"),
    )
]


def correct(words: list[Word], is_heading: bool) -> None:
    for place, (word, after) in enumerate(zip(words, [*words[1:], None], strict=False)):
        if word.label == "VVD" and after and after.lower == "by":
            word.kind = "E"
        elif (
            word.kind == "E"
            and word.lower.endswith("en")
            and _english().lemma(word.lower) == word.lower
        ):
            word.kind = "N"  # it guesses that "collagen" is a participle, like "taken"
        elif word.kind == "Z" and word.lower == "in":
            word.kind = "P"
        elif word.lower in ("about", "around") and "#" in _kinds(words[place + 1 : place + 3]):
            word.kind = "R"
    for pattern, kind in _CORRECTIONS:
        for match in pattern.finditer(_kinds(words)):
            words[match.end() - 1].kind = kind
    _find_objects(words)
    if is_heading:
        return
    # A remark in brackets may come between a subject and its verb.
    inside = {
        n for match in re.finditer(r"\([^()]*\)", _kinds(words)) for n in range(*match.span())
    }
    _find_verbs([word for place, word in enumerate(words) if place not in inside])
    _find_objects(words)  # again, after the verbs just found


def _find_objects(words: list[Word]) -> None:
    for match in re.finditer(r"(?<=[VSPZ(])J(?=$|[,)(|RPC])", _kinds(words)):
        word = words[match.start()]
        if reading_odds(word.text, "en", "NN") > LEAST_NOUN_ODDS:
            word.kind = "N"


def _find_verbs(words: list[Word]) -> None:
    for clause in re.finditer(r"(?:(?!,&)[^CW:()])+", _kinds(words)):
        part = words[clause.start() : clause.end()]
        relative = clause.start() > 0 and words[clause.start() - 1].kind == "W"
        verb = re.search("(?<!O)[VBMDA>]", clause[0])
        if not verb:
            _find_verb(part, relative)
        elif missed := re.match("T?[JN]+NT", clause[0]):  # only a verb comes before an article
            _find_verb(part[: missed.end()], relative)
        elif clause[0].startswith("NNN") and is_plural(
            part[0]
        ):  # a plural seldom starts a compound
            _find_verb(part[:3], relative)
        _find_second_verbs(part)


def _kinds(words: list[Word]) -> str:
    return "".join(word.kind for word in words)


@cache
def _english() -> Language:
    return get_language("en")


def is_plural(word: Word) -> bool:
    english = _english()
    if word.label in ("NN2", "NN0") and word.lower.endswith(("i", "ae")):
        return True
    if english.in_dictionary(word.lower) and not is_abbreviation(word.text):
        inflected = english.lemma(word.lower) != word.lower
        return word.lower == "people" or (
            inflected and (word.label == "NN2" or word.text[-1] == "s")
        )
    return word.text.endswith("s") and not word.lower.endswith(("ss", "us", "is", "ics"))


def _find_verb(words: list[Word], relative: bool) -> None:
    """The likeliest verb that agrees with the noun before it, and has something after it."""
    kinds = _kinds(words)
    if past := re.search("[N,]E(?=[TN])", kinds):
        words[past.end() - 1].kind = "V"
        return
    readings = [(0.0, 0)] if relative and re.match("N[TNJP#]", kinds) else []
    if alone := re.match("&?(?=TN[TNJ])", kinds):  # "This raises the cost"
        pronoun, verb = words[alone.end() : alone.end() + 2]
        if pronoun.lower in ("this", "each") and verb.lower.endswith("s"):
            readings.append((0.0, alone.end() + 1))
    for noun in re.finditer(r"(?=([NI](?:R|,[^,]{1,3},)??)[NJR][TNJP#])", kinds):
        place, start = noun.end(1), noun.start()
        singular = words[place].lower.endswith("s")
        if is_plural(words[start]) != singular:
            readings.append((0.0, place))
        elif not singular and ("N&" in kinds[:start] or any(map(is_plural, words[:start]))):
            readings.append((FAR_AGREEMENT, place))
    scored = [
        (odds + _verb_odds(words[place]) + BEFORE_ARTICLE * (kinds[place + 1] == "T"), place)
        for odds, place in readings
        if words[place].text.islower()
    ]
    if not scored and words[0].start == 0 and re.match("N[TJN]", kinds) and is_plural(words[0]):
        scored = [(_verb_odds(words[0]), 0)]  # a bullet such as "Stores iron"
    if scored and max(scored)[0] > LEAST_VERB_ODDS:
        words[max(scored)[1]].kind = "V"


def _verb_odds(word: Word) -> float:
    """The tagger may know "store" as a verb, and "stores" only as a noun."""
    base = _english().lemma(word.lower) if word.lower.endswith("s") else word.lower
    return max(reading_odds(word.text, "en", "VVZ"), reading_odds(base, "en", ("VVB", "VVI")))


def _find_second_verbs(words: list[Word]) -> None:
    """As "stores" in "locks the fault and stores energy"."""
    kinds = _kinds(words)
    if (first := kinds.find("V")) < 0 or not words[first].lower.endswith("s"):
        return
    for match in re.finditer("(?<=[&,])N(?=[TJN])|(?<=N&)N(?=VN)", kinds):
        word = words[match.start()]
        if match.start() > first and is_plural(word) and _verb_odds(word) > LEAST_VERB_ODDS:
            word.kind = "V"
            if words[match.end()].kind == "V":
                words[match.end()].kind = "N"


def regular_singular(name: str, language: Language) -> str:
    """ "rock" for "rocks", but "mice" and "species" stay."""
    start, space, last = name.rpartition(" ")
    lemma = language.lemma(last)
    regular = last in (f"{lemma}s", f"{lemma}es", f"{lemma[:-1]}ies")
    return start + space + lemma if regular else name


def passive(relation: str, language: Language) -> str:
    """ "is raised by" for "raises"; empty unless it is one regular verb."""
    lemma = language.lemma(relation)
    participle = re.sub(r"(?<=[^aeiou])y$", "i", lemma).removesuffix("e") + "ed"
    regular = " " not in relation and lemma != participle and language.lemma(participle) == lemma
    return f"is {participle} by" if regular and relation.endswith("s") and lemma != "have" else ""


def agreeing(relation: str, plural: bool, language: Language) -> str:
    """A relation whose first word, a verb in the present tense, agrees with its subject."""
    verb, space, rest = relation.partition(" ")
    for one, many in _PLURAL_FORMS.items():
        if verb in (one, many):
            return (many if plural else one) + space + rest
    lemma = language.lemma(verb)
    third = re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(s|sh|ch|x|z|o)$", r"\1e", lemma)) + "s"
    if verb not in (lemma, third) or verb in _MODALS or not language.in_dictionary(third):
        return relation
    return (lemma if plural else third) + space + rest
