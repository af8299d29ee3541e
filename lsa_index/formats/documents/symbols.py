"""Characters of the fonts that draw symbols in the places of letters."""

import re


def _by_code(runs: dict[int, str]) -> dict[int, str]:
    """`runs` has the characters that follow each other from a code on."""
    return {code: each for start, run in runs.items() for code, each in enumerate(run, start)}


_SYMBOL = _by_code(
    {
        0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
        0x60: "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
        0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓",
        0xE0: "◊⟨®©™∑(((" + "[[[{{{|",
        0xF1: "⟩∫∫∫∫)))]]]}}}",
    }
)
# Those that carry meaning in an essay. The other dingbats serve as bullets.
_WINGDINGS = _by_code(
    {
        0x20: " ",
        0x4A: "☺😐☹",
        0x6F: "☐",
        0xA8: "☐",
        0xDF: "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇐⇒⇑⇓⇔⇕",
        0xFB: "✗✓☒☑",
    }
)
_USUAL_DINGBATS = b"\xa7\xa8\xd8\xdf\xe0\xe7\xe8\xf0\xfb\xfc"  # rare in Symbol
_PRIVATE_START = 0xF000  # Windows keeps a symbol font's characters here
PRIVATE = re.compile("[\uf020-\uf0ff]")
_SYMBOL_FONT = re.compile(r"(\w{6}\+)?(symbol ?(mt)?|standard ?symbols.*|(\w+dings).*)", re.I)


def symbol(code: int, font: str) -> str:
    """The character that a font draws for a code. Other fonts are read as Symbol or Wingdings."""
    if not (code < 0x100 or 0 <= code - _PRIVATE_START < 0x100):
        return chr(code) if code < 0xD800 else ""
    is_likelier = code & 0xFF in _USUAL_DINGBATS and not is_symbol_font(font)
    if "dings" not in font.lower() and not is_likelier:
        return _SYMBOL.get(code & 0xFF, "")
    first_of_its_family = not re.search(r"web|dings\W?[23]", font, re.I)
    return _WINGDINGS.get(code & 0xFF, "•") if first_of_its_family else "•"


def is_symbol_font(font: str) -> bool:
    return bool(font and _SYMBOL_FONT.fullmatch(font))


def draws_symbols(font: str) -> bool:
    """In a PDF, LibreOffice puts its own OpenSymbol in the place of these fonts."""
    return font.endswith("OpenSymbol") or is_symbol_font(font)


def from_symbol_font(text: str, font: str) -> str:
    if is_symbol_font(font):
        return "".join(each if each.isspace() else symbol(ord(each), font) for each in text)
    return text if text.isascii() else PRIVATE.sub(lambda each: symbol(ord(each[0]), ""), text)
