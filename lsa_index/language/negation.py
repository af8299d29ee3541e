"""What a sentence denies. Every job reads negation from here."""

from typing import TYPE_CHECKING, NamedTuple

from lsa_index.language.senses import AMOUNT
from lsa_index.language.tokens import CLOSE, OPEN, PAUSE, is_term

if TYPE_CHECKING:
    from lsa_index.language.layout import Layout

CONDITIONAL = ("unless", "conditions")  # the links of clauses that claim nothing by themselves
REACH = 4  # terms; with more, a negation would deny the next statement too
MODIFIERS = 2  # terms between "no" and a name, as in "no recent severe seizures"
_OF_THINGS = "absence", "exclusions"  # these can deny a noun
_CUES = "negations", *_OF_THINGS, "unless", "non"


class Denial(NamedTuple):
    place: int  # of the word that denies
    clause: int
    items: tuple[range, ...]  # the places of what it denies: one range, or one for each of a list
    reach: tuple[str, ...]  # the keys there; empty for "they do not"
    is_conditional: bool  # "without X" and "unless X" only state a condition


def denials_in(layout: "Layout") -> list[Denial]:
    denials: list[Denial] = []
    for place in (n for n in range(len(layout.tokens)) if layout.has(n, *_CUES)):
        number = layout.clause_at(place)
        if layout.has(place, "non"):
            if key := layout.keys[place + 1]:
                denials.append(Denial(place, number, (range(place + 1, place + 2),), (key,), False))
            continue
        if _is_undone(layout, place):
            continue
        earlier = denials[-1] if denials and denials[-1].clause == number else None
        if earlier and not earlier.is_conditional:
            is_outright = not layout.has(place, "without", "unless")
            if is_outright and (
                layout.lexicon.language.grammar.one_negation or layout.has(place, "nor")
            ):
                continue
            if not any(layout.keys[earlier.place : place]) and place - earlier.place <= 2:
                denials.pop()  # "not impossible", "cannot be excluded"
                continue
        denials.append(_denial(layout, place, number))
    return denials


def _is_undone(layout: "Layout", cue: int) -> bool:
    """As in "never stops pulling". But the topic itself may be about stopping something."""
    if not layout.has(cue + 1, "hindering"):
        return False
    is_topic = layout.tokens[cue + 1] in layout.senses.topic_terms
    return not is_topic or layout.text(cue + 2).endswith("ing")


def _denial(layout: "Layout", cue: int, number: int) -> Denial:
    items = _items_before(layout, cue) if _looks_back(layout, cue) else _items_after(layout, cue)
    keys = [[key for n in item if (key := layout.keys[n])][:REACH] for item in items]
    reach = tuple(key for own in keys for key in own)
    is_conditional = layout.has(cue, "without", "unless")
    clause = layout.clauses[number] if layout.clauses else None
    if clause and layout.lexicon.language.grammar.late_negation and not is_conditional:
        reach = tuple(filter(None, layout.keys[clause.start : clause.end]))
    is_supposed = clause is not None and clause.link in CONDITIONAL
    return Denial(cue, number, tuple(items), reach, is_conditional or is_supposed)


def _looks_back(layout: "Layout", cue: int) -> bool:
    """As in "fever: no", "the reflex is absent" and "ataxia was not seen"."""
    if not (cue and layout.has(cue, *_OF_THINGS)):
        return False
    end = layout.offsets(cue, cue)[1]
    is_last = layout.words.paragraph[end : end + 1] in ".,;)" or layout.token(cue + 1) == PAUSE
    if layout.tokens[cue - 1] in (PAUSE, OPEN):
        return is_last and layout.text(cue - 1) != ","
    after = cue + 2 if layout.has(cue + 1, "be") else cue + 1
    if layout.has(after, "presence"):
        return not any(layout.keys[after + 1 : after + 3]) or layout.has(after + 1, "within")
    is_adjective = is_term(layout.tokens[cue]) and layout.has(cue - 1, "be")
    if is_adjective and layout.has(cue + 1, "within", "origin"):
        return True
    return is_last and (is_adjective or not layout.has(cue - 1, "be", "helpers"))


def _ends_list(layout: "Layout", place: int) -> bool:
    if layout.tokens[place] == PAUSE:
        return not layout.is_separator(place)
    return layout.tokens[place] in (OPEN, CLOSE) or layout.is_break(place)


def _items_before(layout: "Layout", cue: int) -> list[range]:
    """The subject, which may be a list. Before a colon, it is only the last item."""
    end = cue - 1 if layout.tokens[cue - 1] in (PAUSE, OPEN) else cue
    while layout.has(end - 1, "be", "helpers"):
        end -= 1
    is_subject = layout.has(end, "be", "helpers")
    items: list[range] = []
    for place in range(end - 1, -2, -1):
        is_start = place < 0 or _ends_list(layout, place) or layout.has(place, "be", "helpers")
        if is_start or layout.is_separator(place):
            if layout.has(place, "be", "helpers") and items:
                break  # "A was seen and B was not"
            items.insert(0, range(place + 1, end))
            end = place
            if is_start or not is_subject or (len(items) == 1 and layout.tokens[place] == PAUSE):
                break
    return items


def _items_after(layout: "Layout", cue: int) -> list[range]:
    """The rest of the clause, and of a list that starts there: "no loss, delay or error"."""
    items: list[range] = []
    waiting: list[range] = []  # an item after a comma counts only if the list goes on to its end
    start, joiner = cue + 1, cue
    for place in range(cue + 1, len(layout.tokens)):
        is_joiner = layout.is_separator(place) or layout.has(place, "nor")
        is_end = not is_joiner and (
            _ends_list(layout, place)
            or layout.has(place, "without")
            or (layout.has(place, "alongside") and layout.has(cue, "absence"))
        )
        if not (is_joiner or is_end):
            continue
        item = range(start, place)
        if joiner == cue:
            items.append(item)
        elif item and not _is_item(layout, cue, joiner, item):
            break
        elif item and layout.tokens[joiner] == PAUSE:
            waiting.append(item)
        elif item:
            items += [*waiting, item]
            waiting = []
        if is_end or not items[0]:
            break
        start, joiner = place + 1, place
    return items


def _is_item(layout: "Layout", cue: int, joiner: int, item: range) -> bool:
    """Whether these words go on with a list, and start no new statement."""
    if any(layout.has(n, "be", "helpers", *_CUES) for n in item):
        return False
    if layout.has(joiner, "alternatives", "nor"):
        return True
    if layout.has(joiner, "additions") and (
        not layout.has(cue, "absence") or layout.has(item[0], "determiners")
    ):
        return False
    return len(layout.keys_in(item)) < REACH


def absent_places(layout: "Layout") -> set[int]:
    """The places of the names whose things are said to be absent."""
    absent: set[int] = set()
    for denial in layout.denials:
        if is_term(layout.tokens[denial.place]) and not layout.has(
            denial.place, *_OF_THINGS, "non"
        ):
            continue  # "prevents fever"
        allowed = MODIFIERS if layout.has(denial.place, "absence") else 0
        for item in denial.items:
            if item.start < denial.place:
                absent.update([n for n in item if layout.is_name(n)][:1])
                continue
            names = _names_at_start(layout, item, allowed)
            if names is None:
                break
            absent.update(names)
            allowed = MODIFIERS
    return absent


def _names_at_start(layout: "Layout", item: range, modifiers: int) -> list[int] | None:
    """None if the item denies something else: "does not lower glucose", "no effect on sleep"."""
    names: list[int] = []
    terms = 0
    for place in item:
        if layout.is_name(place):
            names.append(place)
        elif names:
            break
        elif layout.has(place, "presence", "having"):
            modifiers = MODIFIERS
        elif layout.has(place, "prepositions") and terms:
            return None
        elif layout.keys[place]:
            terms += 1
            is_change = layout.keys[place] == AMOUNT and layout.has(place + 1, "prepositions")
            if terms > modifiers or is_change:
                return None
    return names
