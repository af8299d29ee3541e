"""The commands that make and describe spaces."""

from pathlib import Path
from typing import Annotated

from lsa_index.cli.options import (
    BuildOptions,
    CommonOptions,
    Folder,
    Output,
    PageOutput,
    SpaceOptions,
    argument,
    option,
)


def build(
    ontologies: Annotated[
        list[Path] | None,
        argument("[ONTOLOGY]...", "Ontologies, concept maps or glossaries. Or only --corpus."),
    ] = None,
    *,
    output: Folder,
    common: CommonOptions,
    tuning: BuildOptions,
) -> None:
    """Build a semantic space, and save it for --space.

    Example: lsa-index build ontologies/koala.ttl ontologies/university.ttl -o my-space
    """
    from lsa_index.cli import inputs
    from lsa_index.core.errors import notes

    space = inputs.built_space(ontologies or (), tuning, common)
    space.save(output)
    sizes = f"{len(space.documents.classes):,} classes, {len(space.lsa.terms):,} terms"
    notes.info(f"{output}: {sizes}, rank {space.rank}")


def info(
    ontologies: Annotated[list[Path], argument("ONTOLOGY...", "Ontologies, or one saved space.")],
    *,
    output: Output = None,
    common: CommonOptions,
    tuning: BuildOptions,
) -> None:
    """Count the classes and relations of ontologies, or of a saved space.

    Example: lsa-index info ontologies/koala.ttl
    """
    from lsa_index.cli import inputs
    from lsa_index.cli.output import Destination
    from lsa_index.core.errors import notes
    from lsa_index.reports.listings import OntologyRow, ontology_row

    destination = Destination(output, ontologies)
    if ontologies[0].is_dir() or tuning != BuildOptions():
        space = inputs.named_space(ontologies, tuning, common)
        notes.info(
            f"language {space.language}, method {space.method}, {len(space.lsa.terms):,} terms, "
            f"rank {space.rank}"
        )
        loaded = list(space.ontologies)
    else:
        loaded = inputs.ontology_files(ontologies, common).each()
    destination.write(OntologyRow, map(ontology_row, loaded))


def neighbours(
    text: Annotated[str, argument("TEXT", "Any words, or a class: an IRI, CURIE or FILE:label.")],
    *,
    source: SpaceOptions,
    kind: Annotated[str | None, option("KIND", "word, class or relation. Default: all.")] = None,
    top: Annotated[int, option("N", "How many of each kind. Default: 10.", min=1)] = 10,
    output: PageOutput = None,
    common: CommonOptions,
) -> None:
    """Find the nearest words, classes and relations. With -o NAME.html, draw a map.

    Example: lsa-index neighbours jungle --ontology ontologies/koala.ttl --top 3
    """
    from lsa_index.cli import inputs
    from lsa_index.cli.output import Destination
    from lsa_index.lsa.exploring import Explorer, Near
    from lsa_index.reports.space_map import write_neighbours_page

    destination = Destination(output, [source], [".html"])
    explorer = Explorer(inputs.space(source, common))
    query = explorer.query(text)
    nearest = explorer.neighbours(query, kind, top)
    if output and destination.format == ".html":
        write_neighbours_page(output, explorer, query, nearest)
    else:
        destination.write(Near, nearest, ["kind", "label", "score", "ontology", "why"])


def export(output: Folder, source: SpaceOptions, common: CommonOptions) -> None:
    """Write a space as gensim's LsiModel and KeyedVectors.

    Example: lsa-index export --ontology ontologies/koala.ttl -o for-gensim
    """
    from lsa_index.cli import inputs
    from lsa_index.core.errors import listing, notes
    from lsa_index.reports.export import FILES, export_gensim

    export_gensim(inputs.space(source, common), output)
    notes.info(f"{output}: {listing(FILES)}")


def articles(
    corpus: Annotated[Path, argument("CORPUS", "A Wikipedia dump, JSON Lines or a folder.")],
    output: Folder,
    common: CommonOptions,
) -> None:
    """Index a corpus once, for search --articles.

    Example: lsa-index articles essays/koalas -o my-articles
    """
    from lsa_index.cli import inputs
    from lsa_index.cli.progress import progress
    from lsa_index.core.errors import notes
    from lsa_index.formats.essays.corpus import read_corpus
    from lsa_index.lsa.measures.articles import Articles

    read = progress(read_corpus(corpus, inputs.read_options(common)), "indexing articles")
    index = Articles.index(map(" ".join, read), inputs.language(common))
    index.save(output)
    notes.info(f"{output}: {index.postings.shape[1]:,} articles, {len(index.terms):,} terms")
