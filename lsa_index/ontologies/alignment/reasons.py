"""Turns a pair into a `Match` that says why, in words and in the terms of SSSOM."""

from dataclasses import replace

from lsa_index.core.ontology import Entity
from lsa_index.formats.ontology.mappings import Match
from lsa_index.lsa.measures.ranking import DIGITS
from lsa_index.ontologies.alignment.declared import XREF
from lsa_index.ontologies.alignment.names import ID, LABEL, PER, Name, parts_of
from lsa_index.ontologies.alignment.pairs import DeclaredLink, Pair
from lsa_index.ontologies.alignment.scoring import Candidates
from lsa_index.ontologies.alignment.side import Side

LEXICAL = "semapv:LexicalMatching"
AGREES = 0.5  # the agreement of neighbours from which it is given as a reason
_AROUND = {
    "class": "their neighbours match",
    "property": "their domains and ranges agree",
    "individual": "their classes agree",
}


def match_of(
    one: Entity, other: Entity, sources: tuple[str, str], *, score: float, kind: str, status: str
) -> Match:
    return Match(
        subject_id=one.iri,
        subject_label=one.label,
        object_id=other.iri,
        object_label=other.label,
        score=score,
        kind=kind,
        status=status,
        subject_source=sources[0],
        object_source=sources[1],
    )


def as_match(candidates: Candidates, pair: Pair, status: str) -> Match:
    ours, theirs = candidates.source.entities[pair.one], candidates.target.entities[pair.other]
    score = round(min(max(pair.score, 0.0), 1.0), DIGITS)
    sources = candidates.source.ontology.name, candidates.target.ontology.name
    match = match_of(ours, theirs, sources, score=score, kind=candidates.kind, status=status)
    if pair.link:
        match = _declared(match, pair.link)
    elif pair.meaning > pair.names.value:
        match = replace(
            match,
            reason="the encoder finds the labels alike",
            mapping_justification="semapv:SemanticSimilarityThresholdMatching",
            subject_match_field=LABEL,
            object_match_field=LABEL,
        )
    elif pair.names.value:
        match = _named(match, candidates, pair)
    else:  # the paper's method, which does not compare neighbours
        return replace(match, reason="they are near in the LSA space")
    agrees = pair.neighbours >= (AGREES if candidates.kind == "class" else 1)
    reason = f"{match.reason}; {_AROUND[candidates.kind]}" if agrees else match.reason
    if candidates.kind == "class" and ours.parents and theirs.parents and not pair.neighbours:
        reason += "; their parents and children do not match"
    return replace(match, reason=reason)


def _declared(match: Match, link: DeclaredLink) -> Match:
    fields = {link.subject_field, link.object_field}
    if fields == {ID}:
        reason = "they have the same IRI"
    elif ID in fields:
        reason = "one has the other as " + ("an xref" if XREF in fields else "its equivalent")
    else:
        reason = f"both point to {link.text}"
    is_direct = ID in fields
    return replace(
        match,
        reason=reason,
        mapping_justification=LEXICAL if is_direct else "semapv:MappingChaining",
        subject_match_field=link.subject_field,
        object_match_field=link.object_field.replace("subject", "object"),
        match_string=link.text,
    )


def _named(match: Match, candidates: Candidates, pair: Pair) -> Match:
    names = pair.names
    ours = candidates.source.names[pair.one][names.ours]
    theirs = candidates.target.names[pair.other][names.theirs]
    are_labels = {ours.field, theirs.field} == {LABEL}
    are_equal = names.ours == names.theirs
    subject = "the labels" if are_labels else f"the names “{ours.text}” and “{theirs.text}”"
    if are_equal:
        is_same = parts_of(ours.text) == parts_of(theirs.text)
        reason = f"{subject} {'are the same' if is_same else 'have the same main words'}"
    else:
        reason = f"{subject} are {'synonyms in your table' if names.is_given else 'alike'}"
    unmatched = [
        *_as_written(names.only_ours, ours.text, candidates.source),
        *_as_written(names.only_theirs, theirs.text, candidates.target),
    ]
    if unmatched:
        reason += ", except for " + ", ".join(f"“{word}”" for word in unmatched)
    return replace(
        match,
        reason=reason,
        mapping_justification=LEXICAL if are_equal else "semapv:LexicalSimilarityThresholdMatching",
        subject_match_field=ours.field,
        object_match_field=theirs.field.replace("subject", "object"),
        match_string=" ".join(names.ours) if are_equal else "",
    )


def _as_written(terms: Name, text: str, side: Side) -> list[str]:
    """The name's own word for each dictionary form: "shipping" for "ship"."""
    written = {side.terms(word): word for word in parts_of(text)}
    return [written.get((term.lstrip(PER),), term.lstrip(PER)) for term in terms]
