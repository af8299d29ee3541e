"""Table formats. Those here can be written a shard at a time."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Any

from lsa_index.reports.cells import as_json, inert


@dataclass(frozen=True)
class Format:
    start: str
    rows: Callable[[Sequence[Any]], bytes]
    between: str = ""  # written between two runs of rows
    end: str = ""


def utf8(text: str) -> bytes:
    return text.encode(errors="replace")


def _delimited(delimiter: str, columns: Sequence[str]) -> Format:
    """Works a column at a time, so that a value which is repeated is formatted only once."""

    def cell(value: Any) -> str:
        if type(value) is float:
            return str(int(value)) if value.is_integer() else repr(value)
        text = "" if value is None else str(inert(value))
        if '"' in text or delimiter in text or "\n" in text:
            return '"' + text.replace('"', '""') + '"'
        return text

    def cells(values: list[Any]) -> Iterable[bytes]:
        written = {value: utf8(cell(value)) for value in set(values)}
        return map(written.__getitem__, values)

    def rows(results: Sequence[Any]) -> bytes:
        table = (cells(list(map(attrgetter(name), results))) for name in columns)
        return b"\n".join([*map(utf8(delimiter).join, zip(*table, strict=True)), b""])

    return Format(delimiter.join(map(cell, columns)) + "\n", rows)


def _records(columns: Sequence[str], results: Sequence[Any]) -> list[bytes]:
    encode = json.JSONEncoder(ensure_ascii=False, default=as_json, allow_nan=False).encode
    return [utf8(encode({name: getattr(result, name) for name in columns})) for result in results]


def _json(columns: Sequence[str]) -> Format:
    def rows(results: Sequence[Any]) -> bytes:
        return b",\n".join(_records(columns, results))

    return Format(start="[\n", rows=rows, between=",\n", end="\n]\n")


def _json_lines(columns: Sequence[str]) -> Format:
    return Format("", lambda results: b"\n".join([*_records(columns, results), b""]))


FORMATS: dict[str, Callable[[Sequence[str]], Format]] = {
    ".csv": partial(_delimited, ","),
    ".tsv": partial(_delimited, "\t"),
    ".json": _json,
    ".jsonl": _json_lines,
}


def _annotations(syntax: str, _: Sequence[str]) -> Format:
    from lsa_index.reports import web_annotations  # it imports this module

    return web_annotations.turtle() if syntax == "turtle" else web_annotations.json_ld()


RDF_FORMATS = {".ttl": partial(_annotations, "turtle"), ".jsonld": partial(_annotations, "json-ld")}
