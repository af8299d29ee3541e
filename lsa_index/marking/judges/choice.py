"""The judges that a user can choose, and the models that each one needs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import NamedTuple

from lsa_index.core.errors import InputError, check_choice, missing_extra, notes
from lsa_index.core.models import encoder, entailment
from lsa_index.language.words import primary_code
from lsa_index.marking.judges.contract import Judge
from lsa_index.marking.judges.meaning import MeaningJudge
from lsa_index.marking.judges.reading import AnswerText
from lsa_index.marking.judges.words import WordJudge


@dataclass(frozen=True)
class JudgeChoice:
    name: str = "words"
    encoder: str | None = None
    entailment: str | None = None

    def __post_init__(self) -> None:
        check_choice("judge", self.name, JUDGES)
        if self.entailment and self.name != "meaning":
            raise InputError("an entailment model needs the judge meaning; add --judge meaning")

    def resolved(self, language: str) -> "JudgeChoice":
        """With the models that it will use. They are loaded, so that a wrong name fails early."""
        choice = JUDGES[self.name].with_models(self, language)
        if choice.encoder:
            encoder.get_encoder(choice.encoder)
        if choice.entailment:
            entailment.get_entailment(choice.entailment)
        return choice

    def fit(self, words: WordJudge, texts: Sequence[AnswerText]) -> Judge:
        """`words` is fitted to the same texts. Any judge may use it to find passages."""
        return JUDGES[self.name].fit(self, words, texts)


class JudgeKind(NamedTuple):
    with_models: Callable[[JudgeChoice, str], JudgeChoice]
    fit: Callable[[JudgeChoice, WordJudge, Sequence[AnswerText]], Judge]


def _words_and_models(choice: JudgeChoice, words: WordJudge, texts: Sequence[AnswerText]) -> Judge:
    if choice.encoder and words.wordings:
        return MeaningJudge.fit(words, texts, choice.encoder, choice.entailment or "")
    return words


def _default_models(choice: JudgeChoice, language: str) -> JudgeChoice:
    if not find_spec("sentence_transformers"):
        raise missing_extra("meaning")
    finder = choice.encoder or (encoder.ENGLISH if language == "en" else encoder.MULTILINGUAL)
    name = choice.entailment or entailment.ENGLISH
    known = entailment.get_entailment(name).languages if choice.entailment else ["en"]
    if known and language not in map(primary_code, known):
        notes.warning(
            f"the entailment model {name} does not know {language!r}, so wrong claims are found "
            f"by rules alone; one that knows more languages is {entailment.MULTILINGUAL}"
        )
        return replace(choice, encoder=finder, entailment=None)
    return replace(choice, encoder=finder, entailment=name)


JUDGES = {
    "words": JudgeKind(lambda choice, language: choice, _words_and_models),
    "meaning": JudgeKind(_default_models, _words_and_models),
}
