"""How near `compare` puts the classes that the OAEI's references call equivalent."""

from argparse import Namespace
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from lsa_index import SemanticSpace, compare_ontologies, read_ontology
from lsa_index.core.tables import ReadOptions
from lsa_index.formats.ontology.mapping_files import read_mapping
from measure import Table

TRACKS = ("anatomy", "conference")
METHODS = {"`--method paper`": "paper", "Default": "combined"}


def partners_found(folder: Path, method: str) -> list[float]:
    """The shares of partners that come first, and among the first five, asked from both sides."""
    first, among = [], []
    for reference in sorted(folder.glob("*.rdf")):
        sides = [read_ontology(folder / f"{name}.owl") for name in reference.stem.split("-")]
        space = SemanticSpace.build(sides, method=method)
        nearest = defaultdict(list)
        for pair in compare_ontologies(space, top=5):
            nearest[pair.subject_id].append(pair.object_id)
        classes = {c.iri for side in sides for c in side.classes}
        for ends in filter(classes.issuperset, read_mapping(reference, ReadOptions())):
            for own, partner in (ends, ends[::-1]):
                first.append(partner in nearest[own][:1])
                among.append(partner in nearest[own])
    return [fmean(first), fmean(among)]


def compare(arguments: Namespace) -> Table:
    yield ["", *(f"{track}, {place}" for track in TRACKS for place in ("first", "in five"))]
    folders = [arguments.data / "alignments" / track for track in TRACKS]
    for name, method in METHODS.items():
        yield [name, *(share for folder in folders for share in partners_found(folder, method))]
