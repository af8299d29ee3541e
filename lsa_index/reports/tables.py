"""Table formats. Those here can be written a shard at a time."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from lsa_index.reports.cells import as_json, inert


@dataclass(frozen=True)
class Format:
    start: str
    rows: Callable[[Sequence[Any]], str]
    between: str = ""  # two runs of rows
    end: str = ""


def _delimited(delimiter: str, columns: Sequence[str]) -> Format:
    """A column at a time, as most columns have few different values. That is twice as fast."""

    def cell(value: Any) -> str:
        text = "" if value is None else str(inert(value))
        if type(value) is float:
            return text
        if '"' in text or delimiter in text or "\n" in text:
            return '"' + text.replace('"', '""') + '"'
        return text

    def cells(values: list[Any]) -> Iterable[str]:
        written = {value: cell(value) for value in set(values)}
        return map(written.__getitem__, values)

    def rows(results: Sequence[Any]) -> str:
        table = (cells([getattr(result, name) for result in results]) for name in columns)
        return "\n".join([*map(delimiter.join, zip(*table, strict=True)), ""])

    return Format(delimiter.join(map(cell, columns)) + "\n", rows)


def _records(columns: Sequence[str], results: Sequence[Any]) -> list[str]:
    encode = json.JSONEncoder(ensure_ascii=False, default=as_json, allow_nan=False).encode
    return [encode({name: getattr(result, name) for name in columns}) for result in results]


def _json(columns: Sequence[str]) -> Format:
    return Format("[\n", lambda results: ",\n".join(_records(columns, results)), ",\n", "\n]\n")


def _json_lines(columns: Sequence[str]) -> Format:
    return Format("", lambda results: "".join(f"{line}\n" for line in _records(columns, results)))


FORMATS: dict[str, Callable[[Sequence[str]], Format]] = {
    ".csv": partial(_delimited, ","),
    ".tsv": partial(_delimited, "\t"),
    ".json": _json,
    ".jsonl": _json_lines,
}


def _annotations(syntax: str, _: Sequence[str]) -> Format:
    from lsa_index.reports import web_annotations  # rdflib is slow to import

    return web_annotations.turtle() if syntax == "turtle" else web_annotations.json_ld()


RDF_FORMATS = {".ttl": partial(_annotations, "turtle"), ".jsonld": partial(_annotations, "json-ld")}
