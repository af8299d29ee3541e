"""The number of a list's item, in the style that the list asks for."""

_ROMAN = (
    (1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"),
    (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"),
)  # fmt: skip


def numeral(value: int, style: str) -> str:
    """`style` is how the first item looks: 1, 01, a, A, i or I. Any other gives digits."""
    if style.lower() not in ("a", "i") or not 0 < value < 4000:
        return str(value).zfill(2 if style == "01" else 1)
    text = ""
    if style.lower() == "a":
        rounds, letter = divmod(value - 1, 26)
        text = chr(ord("a") + letter) * (rounds + 1)
    else:
        for worth, letters in _ROMAN:
            times, value = divmod(value, worth)
            text += letters * times
    return text.upper() if style.isupper() else text
