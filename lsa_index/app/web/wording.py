"""The library's messages name the command line's options. In the app, they name its controls."""

import re

_ADVICE = (
    (r"(^|\| )[^:|]*/(?=[^:|/]+: )", r"\1"),  # the folders that a student's file is in
    (r"(?:give|with|use|try) --ocr\b", "tick “Read scans and photos” under Set up"),
    (r"leave out --ocr\b", "untick “Read scans and photos”"),
    (r"--ocr\b", "reading scans"),
    (r"try --language (\w+)", r"check the language under Set up, as they seem to be in '\1'"),
    (r",? or (?:for one question )?give --(?:encoding|column \S+)", ""),
    (r"(?:rename one, or give|choose with|give) --column (\w+)=HEADER", r"rename a column to \1"),
    (r"name the column of unique ids with --column \S+", "remove the other id column"),
    (
        r"give the submissions as the essays, and this file as --gradebook",
        "it goes under Hand back",
    ),
    (r"; choose one, as in --column .*", "; if it has answers, add the table by itself"),
    (r"; give --grades", ""),
    (r"add --send-to .*", "choose the model again, under Set up"),
    (r"give --model with one of", "choose one of"),
)


def for_app(message: str) -> str:
    for pattern, advice in _ADVICE:
        message = re.sub(pattern, advice, message)
    return message


def sentence(message: str) -> str:
    """The message with a full stop, and with a capital unless it starts with a file's name."""
    text = for_app(message).rstrip(".")
    is_name = re.match(r"\S*[./:_]", text)
    return f"{text if is_name else text[:1].upper() + text[1:]}."
