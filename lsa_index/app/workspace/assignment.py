"""An assignment that is open in the app: its store, and everything computed from that."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from importlib import invalidate_caches
from typing import Any

from lsa_index.app.workspace import concepts, suggesting
from lsa_index.app.workspace.asking import ModelWork, Wanted
from lsa_index.app.workspace.background import Repeater, Task
from lsa_index.app.workspace.board import Board, name_cover, need
from lsa_index.app.workspace.child import Outcome
from lsa_index.app.workspace.exploration import SpaceInputs
from lsa_index.app.workspace.model import ONLY, Concepts, Examples, Sources, Upload
from lsa_index.app.workspace.project import OpenProject
from lsa_index.app.workspace.roster import Roster
from lsa_index.app.workspace.store import Origin, Store
from lsa_index.app.workspace.suggesting import Basis, LinkUse, Suggestions
from lsa_index.app.workspace.uploads import (
    kept_files,
)
from lsa_index.core.errors import InputError
from lsa_index.core.models import entailment
from lsa_index.core.tables import ReadOptions
from lsa_index.formats.course_systems.gradebook import Gradebook
from lsa_index.marking.llm.helping import Proposal
from lsa_index.marking.markbook.entries import Decision, Edit, Total
from lsa_index.marking.markbook.plan import PlannedQuestion


class OpenAssignment(OpenProject):
    def __init__(self, store: Store) -> None:
        # By the question's key. They may be out of date while the background work runs.
        self.suggestions: dict[str, Suggestions] = {}
        self.warnings: dict[str, tuple[str, ...]] = {}  # also by an upload's key
        self._link_uses: dict[str, tuple[Basis, list[LinkUse]]] = {}
        self._learned_from: dict[str, object] = {}
        self._board: Board | None = None
        self._is_asked = False  # the page Ask was opened, so its space is wanted
        self.installs_judge = False  # the teacher has agreed to the download
        self.proposals: dict[str, list[Proposal]] = {}  # by question key
        super().__init__(store)
        self.asking = ModelWork(store.path, self.for_model, self._changed)
        self._learner = Repeater(self._learn)
        self.background.wake()

    def close(self) -> None:
        self.asking.close()
        super().close()
        self._learner.close()

    @property
    def concepts(self) -> Concepts:
        return self.store.get(Concepts, ONLY) or Concepts()

    @property
    def sources(self) -> Sources:
        return self.store.get(Sources, ONLY) or Sources()

    @property
    def questions(self) -> list[PlannedQuestion]:
        return self.store.questions

    def question(self, key: str) -> PlannedQuestion:
        if not (question := self.store.get(PlannedQuestion, (key,))):
            raise InputError("that question has been removed")
        return question

    @property
    def roster(self) -> Roster:
        readings = [(key, self.readings.get(key)) for key in self.store.uploads("essays")]
        inputs = readings, [(q.key, q.question_id) for q in self.questions]
        return self._remembered("roster", inputs, lambda: Roster.of(self.store, self.readings))

    def gradebook_in(self, key: str, upload: Upload) -> Gradebook:
        [source, *others] = kept_files(self.store.path, key).values()
        if others:
            raise InputError(f"{upload.name}: give the gradebook as the CSV that was exported")
        options = ReadOptions(columns={"gradebook": upload.column})
        return Gradebook(source.read(), upload.name, options, self.roster.names)

    def gradebook(self) -> Gradebook | None:
        uploads = self.store.uploads("gradebook").items()
        return next((self.gradebook_in(key, upload) for key, upload in uploads), None)

    def _real_names(self) -> dict[str, str]:
        """A download may shorten the names. The gradebook has them whole."""
        try:
            book = self.gradebook()
            return book.names() if book else {}
        except InputError:  # the page Hand back says what is wrong with it
            return {}

    @property
    def board(self) -> Board:
        with self.store.lock:
            return self._remembered("board", self.revision, self._new_board)

    def _new_board(self) -> Board:
        store, roster = self.store, self.roster
        names = self._remembered("names", (roster, store.uploads("gradebook")), self._real_names)
        inputs = roster, names, store.questions, store.settings
        cover = partial(
            self._remembered, "cover", inputs, partial(name_cover, store, roster, names)
        )
        self._board = Board(store, roster, names, self.suggestions, cover, self._board)
        return self._board

    def link_uses(self, key: str) -> list[LinkUse] | None:
        """None while they are being counted."""
        basis, uses = self._link_uses.get(key, (None, None))
        return uses if basis and basis.concepts == self.concepts else None

    def warnings_on(self, question: PlannedQuestion) -> tuple[str, ...]:
        """Those from fitting it, unless it has changed since."""
        known = self.suggestions.get(question.key)
        is_current = known and known.basis == Basis.of(self.store, self.roster, question)
        return self.warnings.get(question.key, ()) if is_current else ()

    def want_space(self) -> None:
        if not self._is_asked:
            self._is_asked = True
            self._changed()
            self.background.wake()

    def _wake(self) -> None:
        super()._wake()
        self._learner.wake()
        self.asking.wake()

    def _changed(self) -> None:
        super()._changed()
        self._learner.wake()

    def for_model(self) -> dict[str, Wanted]:
        """By the key of each question that is fitted, if the judge is a language model."""

        def wanted() -> Iterator[tuple[str, Wanted]]:
            for question in self.questions if self.settings.judge == "llm" else ():
                known = self.suggestions.get(question.key)
                if known and known.basis == Basis.of(self.store, self.roster, question):
                    examples = self.store.get(Examples, (question.key,)) or Examples(())
                    yield question.key, Wanted(known, known.basis, examples, self.board.cover())

        with self.store.lock:
            return self._remembered("for model", self.revision, lambda: dict(wanted()))

    def install_judge(self) -> None:
        self.installs_judge = True
        self._changed()
        self.background.resume()

    def _needed(self) -> Iterator[Task]:
        settings = self.settings
        if self.installs_judge and suggesting.needs_download(settings):
            yield Task("install", "Getting the judge", entailment.install, self._add_judge)
        for key, upload in self.store.uploads("notes").items():
            if not upload.is_done:
                model = self.asking.choice if settings.judge == "llm" else None
                work = partial(concepts.drafted, self.store.path, key, settings, model)
                finish = partial(self._add_draft, key)
                yield Task((key, settings.language), f"Drafting from {upload.name}", work, finish)
        yield from super()._needed()
        yield from filter(None, map(self._to_fit, self.questions))
        if self._is_asked:
            inputs = self.roster, self.concepts, settings.language
            yield from self._to_explore(self._remembered("space", inputs, self._space_inputs))

    def _space_inputs(self) -> SpaceInputs:
        """An essay that answers all the questions is there once."""
        handed = (own for answers in self.roster.answers.values() for own in answers.values())
        essays = {(h.essay.essay_id, h.essay.paragraphs): h.essay for h in handed}
        ontologies = tuple(concepts.ontologies_of(self.concepts))
        return SpaceInputs(ontologies, tuple(essays.values()), self.settings.language)

    def _to_fit(self, question: PlannedQuestion) -> Task | None:
        basis, known = (
            Basis.of(self.store, self.roster, question),
            self.suggestions.get(question.key),
        )
        essays = basis.essays
        if essays and not (known and known.basis == basis):
            label = f"Finding the key points of question {question.question_id}"
            return Task(basis, label, partial(suggesting.fit, basis), partial(self._add_fit, basis))
        counted, _ = self._link_uses.get(question.key, (None, None))
        if not (essays and known and basis.concepts.links and counted != basis):
            return None
        reader, finish = known.fitted.scorer.profiler.reader, partial(self._add_link_uses, basis)
        work = partial(suggesting.link_uses, basis.concepts, essays, reader)
        return Task(("links", basis), "Looking for the links of the concept map", work, finish)

    def _add_judge(self, _: Outcome) -> None:
        invalidate_caches()
        self.installs_judge = False
        self._changed()

    def _add_draft(self, key: str, outcome: Outcome) -> None:
        with self.store.lock:
            if upload := self.store.get(Upload, (key,)):
                more = Edit(Concepts, ONLY, concepts.with_draft(self.concepts, outcome.value))
                counts = f"links: {len(outcome.value.links)}, terms: {len(outcome.value.terms)}"
                self.warnings[key] = counts, *outcome.warnings
                self.change(f"draft from {upload.name}", [more], Origin(place="concepts"))
                self.change("", [Edit(Upload, (key,), replace(upload, is_done=True))], Origin())

    def _add_fit(self, basis: Basis, outcome: Outcome) -> None:
        key, first = basis.question.key, Suggestions.first(basis, outcome.value)
        with self.store.lock:
            self.suggestions = self.suggestions | {key: first}
            self.warnings[key] = outcome.warnings
            self._learned_from.pop(key, None)
            self._updates += 1
        self._wake()

    def _add_link_uses(self, basis: Basis, outcome: Outcome) -> None:
        with self.store.lock:
            self._link_uses[basis.question.key] = basis, outcome.value
            self._updates += 1

    def _marking(self, key: str) -> tuple[Any, Any, Any]:
        """All that a question's suggestions learn from."""
        decisions = {k: d for k, d in self.store.all(Decision).items() if k[1] == key}
        totals = {k: t for k, t in self.store.all(Total).items() if k[1] == key}
        return decisions, totals, self.asking.opinions(key)

    @property
    def is_learning(self) -> bool:
        def check() -> bool:
            return any(
                self._learned_from.get(key) != self._marking(key) for key in self.suggestions
            )

        return self._remembered("learning", self.revision, check)

    def _learn(self) -> None:
        for key, known in self.suggestions.items():
            if self._learned_from.get(key) != (marking := self._marking(key)):
                learned = known
                try:
                    learned = known.learned(*marking)
                finally:  # after a failure, the pages must not wait for ever
                    self._publish(known, learned, marking)
        board = self.board
        for answer in (a for question in self.questions for a in board.answers(question)):
            need(answer)  # now, so that the next page need not wait for it

    def _publish(self, known: Suggestions, learned: Suggestions, marking: object) -> None:
        key = known.basis.question.key
        with self.store.lock:
            if self.suggestions[key] is known:  # otherwise it was fitted again in the meantime
                self.suggestions = self.suggestions | {key: learned}
                self._learned_from[key] = marking
                self._updates += 1
