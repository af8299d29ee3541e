"""From notes to a draft."""

import re
from collections.abc import Sequence

from lsa_index.documents.model import Document
from lsa_index.drafting.model import Draft, Link, Term
from lsa_index.text.language import Language
from lsa_index.text.segments import split_sentences

_DEFINITION = re.compile(r"(?:An? |The )?(\w+(?: \w+)?) is (an? (\w+) (?:that|which) .+)\.")


def draft_ontology(documents: Sequence[Document], language: Language) -> Draft:
    found = [
        match
        for document in documents
        for paragraph in document.paragraphs
        for sentence in split_sentences(paragraph, language.code)
        if (match := _DEFINITION.fullmatch(sentence))
    ]
    return Draft(
        tuple(Term(m[1], m[2], (), m[0]) for m in found),
        tuple(Link(m[1], "is a", m[3], m[0]) for m in found),
    )
