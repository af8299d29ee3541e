"""Equations on one line, as a person would type them: (a+b)/4, x^2, √(x+1)."""

import re
from collections.abc import Iterable

from lsa_index.core.xml import Element, local_tag

_ATOM = re.compile(r"(?:√?(?:\d+(?:[.,]\d+)?|[^\W\d]+\d*)|[^\w\s])(?:\^\w+)?")
_INVISIBLE = {0x2061: " ", 0x2062: "", 0x2063: ",", 0x2064: " ", 0x200B: ""}
# Marks where two operands must not run together: 3 and 1/2 are not 31/2.
_EDGE = "\0"
_TOUCHING = re.compile(rf"(?<=[\w)]){_EDGE}+(?=[\w(√])")


def _finished(text: str) -> str:
    return _TOUCHING.sub(" ", text.translate(_INVISIBLE)).replace(_EDGE, "").strip()


def _in_brackets(text: str) -> bool:
    """Whether its first character is a bracket that its last one closes."""
    depth = 0
    for place, character in enumerate(text):
        if character in "([":
            depth += 1
        elif character in ")]":
            depth -= 1
        if depth == 0:
            return place > 0 and place == len(text) - 1
    return False


def operand(text: str) -> str:
    """In brackets, unless it is one thing."""
    text = _finished(text)
    return text if not text or _ATOM.fullmatch(text) or _in_brackets(text) else f"({text})"


def _fraction(above: str, below: str) -> str:
    return f"{_EDGE}{operand(above)}/{operand(below)}{_EDGE}"


def _scripts(base: str, below: str = "", above: str = "") -> str:
    """A plain subscript joins its base, as students type CO2."""
    base, below = base.strip(), _finished(below)
    if above and re.search(r"[-+−/=]", base[1:]):
        base = operand(base)
    if below:
        base += below if below.isalnum() and base[-1:].isalpha() else f"_{operand(below)}"
    return f"{base}^{operand(above)}{_EDGE}" if above.strip() else base


def _root(radicand: str, degree: str = "") -> str:
    if _finished(degree) in ("", "2"):
        return f"√{operand(radicand)}{_EDGE}"
    return f"{operand(radicand)}^(1/{operand(degree)})"


def _matrix(rows: Iterable[Iterable[str]]) -> str:
    return "; ".join(", ".join(row) for row in rows)


def omml_text(element: Element) -> str:
    """An equation of Word, PowerPoint or RTF."""
    return _finished(_omml(element))


def _omml(element: Element) -> str:
    tag = local_tag(element)
    if tag == "t":
        return str(element.text or "")
    if tag.endswith("Pr") or tag in ("del", "moveFrom"):
        return ""

    def each(name: str) -> list[str]:
        return [_omml(child) for child in element.iterchildren(f"{{*}}{name}")]

    def part(name: str) -> str:
        return "".join(each(name))

    def setting(name: str, default: str) -> str:
        chosen = element.find(f"{{*}}{tag}Pr/{{*}}{name}")
        return default if chosen is None else str(next(iter(chosen.values()), chosen.text or ""))

    match tag:
        case "f" if setting("type", "") == "noBar":
            return f"{part('num')}, {part('den')}"
        case "f":
            return _fraction(part("num"), part("den"))
        case "sSup" | "sSub" | "sSubSup":
            return _scripts(part("e"), part("sub"), part("sup"))
        case "sPre":
            return _scripts("", part("sub"), part("sup")) + part("e")
        case "rad":
            return _root(part("e"), part("deg"))
        case "d":
            inside = setting("sepChr", "|").join(each("e"))
            return setting("begChr", "(") + inside + setting("endChr", ")")
        case "nary":
            return f"{_scripts(setting('chr', '∫'), part('sub'), part('sup'))} {part('e')}"
        case "func":
            argument = operand(part("e"))
            return _EDGE + part("fName") + ("" if _in_brackets(argument) else " ") + argument
        case "limLow":
            return _scripts(part("e"), part("lim")) + _EDGE
        case "limUpp":
            return _scripts(part("e"), above=part("lim"))
        case "acc":
            return part("e") + setting("chr", "\u0302")
        case "bar":
            return part("e") + "\u0305"
        case "m":
            return _matrix(map(_omml, row) for row in element.iterchildren("{*}mr"))
        case "eqArr" | "oMathPara":
            return "; ".join(each("e") + each("oMath"))
        case "phant" if setting("show", "1") in ("0", "off", "false"):
            return ""
    return "".join(map(_omml, element))


def mathml_text(element: Element) -> str:
    """An equation of OpenDocument or HTML."""
    return _finished(_mathml(element))


def _mathml(element: Element) -> str:
    tag = local_tag(element).rpartition(":")[2]
    if tag in ("annotation", "annotation-xml", "mphantom"):
        return ""
    if tag == "mtable":
        return _matrix(map(_mathml, row) for row in element)
    parts = [_mathml(child) for child in element]
    first, second, third, *_ = *parts, "", "", ""
    match tag:
        case "mfrac":
            return _fraction(first, second)
        case "mover" if element.get("accent") == "true":
            return first + second
        case "msup" | "mover":
            return _scripts(first, above=second)
        case "msub" | "munder" | "msubsup" | "munderover":
            return _scripts(first, second, third)
        case "msqrt":
            return _root("".join(parts))
        case "mroot":
            return _root(first, second)
        case "mfenced":
            return f"{element.get('open', '(')}{','.join(parts)}{element.get('close', ')')}"
        case "mspace":
            return " "
        case "mtext":
            return f"{_EDGE}{element.text or ''}{_EDGE}"
    text = (element.text or "").strip()
    if tag == "mi" and len(text) > 1:  # a name such as sin
        text = f"{_EDGE}{text}{_EDGE}"
    return text + "".join(parts)
