"""Reads the times that course systems write. They are used only to put attempts in order."""

import re

Time = tuple[int, ...]

# How each month's name starts, in the languages that work out of the box.
_MONTHS = (
    "jan|ene|gen|jän",
    "feb|fév|fev",
    "mar|mär|maa|mrt",
    "apr|avr|abr",
    "may|mai|mag|mei",
    "jun|juin|giu",
    "jul|juil|lug",
    "aug|aoû|ago",
    "sep|set",
    "oct|okt|ott|out",
    "nov",
    "dec|déc|dez|dic",
)
_CLOCK = r"(?P<hour>\d{1,2}?)[:._h-]?(?P<minute>\d\d)(?:[:.-](?P<second>\d\d))?(?!\d)"
_TIME = rf"\D+?{_CLOCK}\s*(?P<half>[ap](?=\.?\s?m))?"
_FORMS = (
    re.compile(rf"(?P<year>\d{{4}})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?){_TIME}"),
    re.compile(
        rf"(?P<day>\d\d?)\.? (?:de )?(?P<month>[^\W\d]+)\W+(?:de )?(?P<year>\d{{4}}){_TIME}"
    ),
    re.compile(rf"(?P<month>[^\W\d]+)\.? (?P<day>\d\d?),? (?P<year>\d{{4}}){_TIME}"),
)


def parse_time(text: str) -> Time | None:
    """None if it cannot be read. 01/02/2026 is not read: its month depends on the country."""
    text = " ".join(text.lower().split())
    match = next(filter(None, (form.search(text) for form in _FORMS)), None)
    if not match:
        return None
    named = (n for n, starts in enumerate(_MONTHS, 1) if re.match(starts, match["month"]))
    month = int(match["month"]) if match["month"].isdigit() else next(named, 0)
    hour = int(match["hour"])
    if match["half"]:
        hour %= 12
    if match["half"] == "p":
        hour += 12
    clock = hour, int(match["minute"]), int(match["second"] or 0)
    return (int(match["year"]), month, int(match["day"]), *clock) if month else None
