"""A workbench that is open in the app: ontologies and texts, their space, and their matches."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from lsa_index.app.workspace.background import Task
from lsa_index.app.workspace.child import Outcome
from lsa_index.app.workspace.exploration import SpaceInputs
from lsa_index.app.workspace.model import ONLY, PairDecision, Workbench
from lsa_index.app.workspace.project import OpenProject
from lsa_index.app.workspace.store import Store
from lsa_index.app.workspace.uploads import kept_files
from lsa_index.core.errors import InputError
from lsa_index.core.limits import ONTOLOGY_BYTES
from lsa_index.core.models.server import ModelChoice
from lsa_index.core.ontology import Ontology
from lsa_index.formats.ontology.mappings import EXACT, Cell, Match
from lsa_index.formats.ontology.read import read_ontology
from lsa_index.ontologies.alignment.align import THRESHOLD, align_ontologies, named_apart
from lsa_index.ontologies.alignment.decided import decided_matches
from lsa_index.ontologies.alignment.review import Cards, by_doubt, with_opinions

PairKey = tuple[str, ...]


def key_of(match: Match) -> PairKey:
    return tuple(sorted((match.subject_id, match.object_id)))


def _read(store: Path, upload: str, language: str) -> Ontology:
    [source] = kept_files(store, upload).values()
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, Path(source.parts[-1]).name)).write_bytes(source.read(ONTOLOGY_BYTES))
        try:
            return read_ontology(path, language=language)
        except InputError as error:
            raise InputError(str(error).replace(f"{path}: ", "")) from error


@dataclass(frozen=True)
class _ToAlign:
    ontologies: tuple[Ontology, ...]
    language: str
    decisions: tuple[Cell, ...]

    def __call__(self) -> list[Match]:
        matches = align_ontologies(
            *self.ontologies, language=self.language, decisions=self.decisions, near_misses=True
        )
        return by_doubt(matches, THRESHOLD)


def _opinions(
    matches: Sequence[Match], ontologies: Sequence[Ontology], model: ModelChoice
) -> dict[PairKey, str]:
    judged = with_opinions(matches, ontologies, THRESHOLD, model.connect())
    return {key_of(match): match.opinion for match in judged if match.opinion}


class OpenWorkbench(OpenProject):
    def __init__(self, store: Store) -> None:
        self._read: dict[tuple[str, str], Ontology] = {}  # by upload and language
        self._aligned: tuple[_ToAlign, list[Match]] | None = None
        self.alignment_warnings: Sequence[str] = ()
        self.opinions: dict[PairKey, str] = {}
        self._model: ModelChoice | None = None  # set while its opinions are wanted
        super().__init__(store)
        self._wake()

    @property
    def rank(self) -> int | None:
        return self.store.all(Workbench)[ONLY].rank

    def ontology_in(self, upload: str) -> Ontology | None:
        return self._read.get((upload, self.settings.language))

    @property
    def ontologies(self) -> tuple[Ontology, ...]:
        """Those that have been read."""
        read = list(filter(None, map(self.ontology_in, self.store.uploads("ontology"))))
        return self._remembered("ontologies", read, lambda: tuple(named_apart(read)))

    @property
    def cards(self) -> Cards:
        return self._remembered("cards", self.ontologies, partial(Cards, self.ontologies))

    def _decisions(self) -> tuple[Cell, ...]:
        """Those about the present ontologies. The others return with their ontology."""

        def iris() -> set[str]:
            return {e.iri for o in self.ontologies for e in (*o.classes, *o.properties)}

        known = self._remembered("iris", self.ontologies, iris)
        decisions = self.store.all(PairDecision).items()
        return tuple(
            Cell(key[0], key[1], EXACT, d.is_same) for key, d in decisions if known.issuperset(key)
        )

    @property
    def matches(self) -> list[Match]:
        """The least certain first. A decision shows at once, before the others have moved."""

        def current() -> list[Match]:
            ontologies, decisions = self.ontologies, self._decisions()
            decided = list(decided_matches(decisions, ontologies)) if ontologies[1:] else []
            aligned, matches = self._aligned or (None, [])
            if not (aligned and aligned.ontologies == ontologies):
                matches = []
            keys = set(map(key_of, decided))
            rest = (m for m in matches if key_of(m) not in keys)
            return [*map(self._undecided, rest), *decided[::-1]]

        return self._remembered("matches", self.revision, current)

    def _undecided(self, match: Match) -> Match:
        if match.is_decided:  # until the ontologies are aligned again
            match = replace(match, status="near-miss", reason="you took your decision back")
        opinion = self.opinions.get(key_of(match))
        return replace(match, opinion=opinion) if opinion else match

    @property
    def _to_align(self) -> _ToAlign:
        return _ToAlign(self.ontologies, self.settings.language, self._decisions())

    @property
    def is_aligned(self) -> bool:
        return bool(self._aligned and self._aligned[0] == self._to_align)

    def ask_model(self, choice: ModelChoice) -> None:
        self._model = choice
        self._changed()
        self.background.resume()

    def _needed(self) -> Iterator[Task]:
        yield from super()._needed()
        language = self.settings.language
        for key, upload in self.store.uploads("ontology").items():
            if not self.ontology_in(key):
                work = partial(_read, self.store.path, key, language)
                finish = partial(self._add, key, language)
                yield Task((key, language), f"Reading {upload.name}", work, finish)
        readings = filter(None, map(self.readings.get, self.store.uploads("essays")))
        essays = tuple(read.essay for reading in readings for read in reading.essays)
        same = tuple((cell.subject, cell.object) for cell in self._decisions() if cell.holds)
        yield from self._to_explore(SpaceInputs(self.ontologies, essays, language, self.rank, same))
        if len(self.ontologies) > 1 and not self.is_aligned:
            wanted = self._to_align
            yield Task(
                wanted, "Aligning the ontologies", wanted, partial(self._add_matches, wanted)
            )
        if self._model:
            ask = partial(_opinions, self.matches, self.ontologies, self._model)
            yield Task(self._model, f"Asking {self._model.name}", ask, self._add_opinions)

    def _add(self, key: str, language: str, outcome: Outcome) -> None:
        self._read = self._read | {(key, language): outcome.value}
        self._changed()

    def _add_matches(self, aligned: _ToAlign, outcome: Outcome) -> None:
        self._aligned, self.alignment_warnings = (aligned, outcome.value), outcome.warnings
        self._changed()

    def _add_opinions(self, outcome: Outcome) -> None:
        self.opinions, self._model = self.opinions | outcome.value, None
        self.alignment_warnings = (*self.alignment_warnings, *outcome.warnings)
        self._changed()
