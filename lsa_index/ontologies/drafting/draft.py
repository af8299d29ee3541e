"""From notes to a draft: a glossary and a concept map for the teacher to edit."""

from collections.abc import Sequence

from lsa_index.core.errors import InputError
from lsa_index.formats.documents.model import Document
from lsa_index.language.words import Language
from lsa_index.ontologies.drafting.aliases import take_aliases
from lsa_index.ontologies.drafting.definitions import Definer
from lsa_index.ontologies.drafting.links import ranked_links
from lsa_index.ontologies.drafting.model import Draft, Link, Term
from lsa_index.ontologies.drafting.observations import Observations, Use
from lsa_index.ontologies.drafting.phrases import parse
from lsa_index.ontologies.drafting.propositions import Proposer
from lsa_index.ontologies.drafting.sentences import trusted_sentences
from lsa_index.ontologies.drafting.terms import pooled, ranked_terms
from lsa_index.ontologies.drafting.wording import get_wording

__all__ = ["NOTES_CHARACTERS", "Draft", "Link", "Term", "check_length", "draft_ontology"]

NOTES_CHARACTERS = 1_000_000  # about 300 pages; more gives a draft too long for anyone to edit


def check_length(characters: int) -> None:
    if characters > NOTES_CHARACTERS:
        raise InputError(
            f"the notes are longer than the limit of {NOTES_CHARACTERS:,} characters; "
            "draft from one topic at a time"
        )


def draft_ontology(documents: Sequence[Document], language: Language) -> Draft:
    """The terms and links that the notes state, the surest first. Either list may be empty.

    Raises `InputError` for a language that is not built in, and for notes past the limit.
    """
    get_wording(language.code)
    check_length(sum(len(text) for document in documents for text in document.paragraphs))
    observations = Observations()
    for document in documents:
        definer, proposer = Definer(observations, language), Proposer(observations, language)
        for sentence in trusted_sentences(document, language):
            whole = parse(sentence, language)
            observations.uses += [
                Use(phrase.name, sentence.text, sentence.is_heading)
                for phrase in whole.phrases
                if phrase.kind == "n"
            ]
            plain = take_aliases(whole, observations)
            definer.read(plain)
            proposer.read(plain)
    concepts = pooled(observations, language)
    return Draft(ranked_terms(concepts), ranked_links(observations.statements, concepts, language))
