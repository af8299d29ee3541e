"""How many of a concept map's linked pairs a draft from the notes has."""

import csv
import re
from argparse import Namespace
from pathlib import Path

from lsa_index.core.tables import ReadOptions
from lsa_index.formats.documents.read import read_document
from lsa_index.language.words import get_language
from lsa_index.ontologies.drafting.draft import draft_ontology
from measure import Table

ROWS = 50


def _pair(*names: str) -> frozenset[str]:
    return frozenset(re.sub(r"\W", "", name.lower()).removesuffix("s") for name in names)


def draft(arguments: Namespace) -> Table:
    glucose = arguments.data / "essays" / "glucose"
    cases = {"glucose": (glucose / "notes.md", glucose / "map.csv")}
    for table in sorted(Path(__file__).with_name("notes").glob("*.csv")):
        cases[table.stem] = table.with_suffix(".md"), table
    yield ["Notes", "Linked pairs", "Found", "Rows"]
    for name, (notes, table) in cases.items():
        document = read_document(notes.read_bytes(), notes.name, ReadOptions())
        links = draft_ontology([document], get_language("en")).links[:ROWS]
        found = {_pair(link.subject, link.object) for link in links}
        with table.open(encoding="utf-8", newline="") as file:
            wanted = [_pair(row["subject"], row["object"]) for row in csv.DictReader(file)]
        yield [name, str(len(wanted)), str(sum(pair in found for pair in wanted)), str(len(links))]
