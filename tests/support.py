"""Paths, and makers of small files. Every text in the tests is model-written."""

import io
import json
import os
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pytest
from rdflib import Graph

from lsa_index import Essay

ROOT = Path(__file__).parents[1]
KOALA, NEWSPAPER, UNIVERSITY = (
    ROOT / "ontologies" / f"{n}.ttl" for n in ("koala", "newspaper", "university")
)
ESSAYS, QUESTIONS, GRADES, QUERIES = (
    ROOT / "essays" / name
    for name in ("koalas", "koala-question.csv", "koala-grades.csv", "koala-queries.csv")
)
DATA = ROOT.parent / "shared" / "data"
ENCODER = os.environ.get("LSA_INDEX_TEST_ENCODER")
ENTAILMENT = os.environ.get("LSA_INDEX_TEST_ENTAILMENT")

needs_data = pytest.mark.skipif(
    not DATA.is_dir(), reason="the public data is not in ../shared/data"
)
HAS_GENSIM = find_spec("gensim") is not None
needs_gensim = pytest.mark.skipif(
    not HAS_GENSIM, reason="gensim is not installed: it has no version for Python 3.14"
)
needs_encoder = pytest.mark.skipif(not ENCODER, reason="LSA_INDEX_TEST_ENCODER names no model")
needs_meaning = pytest.mark.skipif(
    not ENTAILMENT, reason="LSA_INDEX_TEST_ENTAILMENT names no model"
)

EX = "http://example.org/t#"
PREFIXES = """@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""


def turtle(body, namespace=EX):
    return f"@prefix : <{namespace}> .\n{PREFIXES}{body}"


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def docx(body):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    xml = f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
    return zipped({"word/document.xml": xml})


def run_of(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def essays_of(*texts):
    return [Essay.from_text(f"e{number}", text) for number, text in enumerate(texts)]


def graph_in(path):
    """JSON-LD is read with its own terms alone, as rdflib would fetch the W3C's context."""
    if path.suffix != ".jsonld":
        return Graph().parse(path)
    document = json.loads(path.read_text(encoding="utf-8"))
    document["@context"] = [own for own in document["@context"] if isinstance(own, dict)]
    return Graph().parse(data=json.dumps(document), format="json-ld")
