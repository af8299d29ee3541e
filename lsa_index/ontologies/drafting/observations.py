"""What was found in the sentences, before it is pooled and ranked."""

from dataclasses import dataclass, field
from typing import NamedTuple

from lsa_index.ontologies.drafting.phrases import Name


class Use(NamedTuple):
    name: Name
    sentence: str
    in_heading: bool


class Definition(NamedTuple):
    name: Name
    text: str
    sentence: str
    confidence: float


class Alias(NamedTuple):
    name: Name
    other: Name
    sentence: str
    certain: bool  # brackets alone may also hold an example


class Statement(NamedTuple):
    subject: Name
    relation: str
    object: Name
    sentence: str
    confidence: float  # 1 for a plain "A verb B", and less for each guess that was needed
    past: bool = False


@dataclass
class Observations:
    uses: list[Use] = field(default_factory=list)
    definitions: list[Definition] = field(default_factory=list)
    aliases: list[Alias] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
