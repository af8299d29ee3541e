"""The judges that a user can choose, and the models that each one needs."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from typing import NamedTuple

from lsa_index.core.errors import InputError, check_choice, missing_extra, notes
from lsa_index.core.models import encoder, entailment
from lsa_index.language.words import primary_code


class Models(NamedTuple):
    """The names of a judge's models. With no encoder, the judge uses only words."""

    encoder: str = ""
    entailment: str = ""


@dataclass(frozen=True)
class JudgeChoice:
    name: str = "words"
    encoder: str | None = None
    entailment: str | None = None

    def __post_init__(self) -> None:
        check_choice("judge", self.name, JUDGES)
        if self.entailment and self.name != "meaning":
            raise InputError("an entailment model needs the judge meaning; add --judge meaning")

    def models(self, language: str) -> Models:
        """Finds or downloads them, so that a wrong name is refused before any work."""
        models = JUDGES[self.name](self, language)
        if models.encoder:
            encoder.get_encoder(models.encoder)
        return models


def _words(choice: JudgeChoice, language: str) -> Models:
    return Models(choice.encoder or "")


def _meaning(choice: JudgeChoice, language: str) -> Models:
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
        return Models(finder)
    entailment.get_entailment(name)
    return Models(finder, name)


JUDGES: dict[str, Callable[[JudgeChoice, str], Models]] = {"words": _words, "meaning": _meaning}
