"""What a command loads before it can answer."""

import subprocess
import sys

import simplemma
from support import ESSAYS, GRADES, QUESTIONS

from lsa_index.language import dictionary
from lsa_index.language.words import get_language

NOT_NEEDED = """scipy.stats scipy.special scipy.linalg scipy.optimize pandas pyarrow pint lxml jinja2 flask openpyxl PIL
http.client pypdfium2 pyoxigraph torch gensim lsa_index.app lsa_index.ontologies lsa_index.formats.ontology.read
lsa_index.formats.documents.pdf lsa_index.formats.documents.docx lsa_index.formats.documents.html"""


def test_a_plain_score_imports_only_what_it_needs():
    script = (
        "import sys; from lsa_index.cli.main import run; "
        "assert run(sys.argv[1:]) == 0; print(*sys.modules)"
    )
    options = "score", ESSAYS, "--questions", QUESTIONS, "--grades", GRADES
    printed = subprocess.check_output([sys.executable, "-c", script, *options], text=True)
    loaded = set(printed.splitlines()[-1].split())
    assert "scipy.sparse" in loaded and loaded & set(NOT_NEEDED.split()) == set()


def test_the_cached_dictionary_is_simplemmas_also_where_it_cannot_be_kept(monkeypatch, write):
    language, kept = get_language(), write("cache/a file", "")
    for folder in (kept.parent, kept.parent, kept):
        monkeypatch.setenv("LSA_INDEX_CACHE", str(folder))
        dictionary._dictionary.cache_clear()
        for word in ("mice", "london", "Koalas", "zzzz", "koal", "café", "blorking"):
            assert language.in_dictionary(word) == simplemma.is_known(word, "en")
            assert language.lemma(word) == simplemma.lemmatize(word, "en").lower()
    assert len(list(kept.parent.glob("words-en-*"))) == 1
