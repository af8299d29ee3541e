"""Finds the rules of a style sheet that apply to an element.

A page is read as a stream, so a selector can look only at an element and its ancestors.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

MOST_RULES = 200  # tried on one element; more only makes a huge style sheet slow

Node = tuple[str, Mapping[str, str]]  # a tag and its attributes

# A simple selector: p, .note, #top, *, [lang], [lang=en] or :root.
_SIMPLE = re.compile(
    r"(?P<sign>[.#]?)(?P<name>[\w-]+|\*)"
    r"""|\[(?P<key>[\w-]+)(?:(?P<operator>[~*^$]?)=["']?(?P<wanted>[^\]"']*)["']?)?\]"""
    r"|(?P<root>:root)"
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_ALWAYS_APPLIES = re.compile(r"@media\s+(only )?(screen|all)|@(layer|supports).*")


@dataclass(frozen=True)
class _Rule:
    steps: tuple[str, ...]  # such as ("div", ">", "p.note")
    rank: tuple[int, ...]  # of two rules, the one with the higher rank wins
    declarations: dict[str, str]


def _declarations(text: str) -> dict[str, str]:
    pairs = (each.partition(":") for each in text.lower().split(";"))
    return {name.strip(): value.strip() for name, _, value in pairs if value}


def _blocks(sheet: str) -> Iterator[tuple[str, str]]:
    """Each rule's selectors and body. Those for print, or for some size of screen, are left out."""
    heads: list[str] = []  # of the open blocks, apart from outer ones that always apply
    pieces = re.split(r"([{}])", _COMMENT.sub("", sheet))
    for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
        if brace == "{":
            head = text.rpartition(";")[2].strip()
            if heads or not _ALWAYS_APPLIES.fullmatch(head):
                heads.append(head)
        elif heads:
            head = heads.pop()
            if not heads:
                yield head, text


def _is_understood(selector: str) -> bool:
    return not _SIMPLE.sub("", selector).replace(">", "").strip()


def _fits_simple(simple: re.Match[str], node: Node) -> bool:
    tag, attributes = node
    if simple["root"]:
        return tag == "html"
    if simple["key"]:
        value, wanted = attributes.get(simple["key"]), simple["wanted"]
        if value is None:
            return False
        if not wanted:
            return True
        return wanted in value if simple["operator"] else wanted == value
    if simple["sign"] == ".":
        return simple["name"] in attributes.get("class", "").split()
    if simple["sign"] == "#":
        return simple["name"] in attributes.get("id", "").split()
    return simple["name"].lower() in ("*", tag)


def _fits(step: str, node: Node) -> bool:
    return all(_fits_simple(simple, node) for simple in _SIMPLE.finditer(step))


def _matches(steps: Sequence[str], path: Sequence[Node]) -> bool:
    """Goes up from the element. Each step takes the nearest ancestor that fits it."""
    ancestors = reversed(path)
    may_skip = False
    for step in reversed(steps):
        if step == ">":
            may_skip = False
            continue
        for node in ancestors:
            if _fits(step, node):
                break
            if not may_skip:
                return False
        else:
            return False
        may_skip = True
    return True


def _key(step: str) -> str:
    """The tag, class or id that an element must have to fit a step, or "" if there is none."""
    key = re.search(r"[.#][\w-]+|^\w+", step.partition("[")[0].lower())
    return key[0] if key else ""


class StyleSheet:
    def __init__(self, text: str) -> None:
        self._rules: dict[str, list[_Rule]] = defaultdict(list)  # by the key of their last step
        for order, (selectors, body) in enumerate(_blocks(text)):
            declarations = _declarations(body)
            for selector in selectors.split(","):
                steps = tuple(selector.replace(">", " > ").split())
                if steps and _is_understood(selector):
                    ids, classes = selector.count("#"), len(re.findall(r"[.\[:]", selector))
                    tags = sum(step[0].isalpha() for step in steps)
                    rule = _Rule(steps, (ids, classes, tags, order), declarations)
                    self._rules[_key(steps[-1])].append(rule)

    def declarations(self, path: Sequence[Node]) -> dict[str, str]:
        """What the sheet and its own `style` set for the last element of a path."""
        tag, attributes = path[-1]
        if not self._rules and "style" not in attributes:
            return {}
        keys = ["", tag, f"#{attributes.get('id')}"]
        keys += [f".{name}" for name in attributes.get("class", "").split()]
        tried = [rule for key in keys for rule in self._rules.get(key.lower(), [])[-MOST_RULES:]]
        rules = sorted((r for r in tried if _matches(r.steps, path)), key=lambda r: r.rank)
        layers = [*(r.declarations for r in rules), _declarations(attributes.get("style", ""))]
        pairs = [pair for layer in layers for pair in layer.items()]
        pairs.sort(key=lambda pair: "!" in pair[1])  # "!important" outranks the rest
        return {name: value.partition("!")[0].strip() for name, value in pairs}
