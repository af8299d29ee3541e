"""Compares a table of scores with a teacher's grades."""

from pathlib import Path

from lsa_index.core.cells import parse_number, unescaped
from lsa_index.core.errors import InputError, listing
from lsa_index.core.files import StrPath
from lsa_index.core.tables import Column, ReadOptions, read_table
from lsa_index.formats.essays.grades import GradeKey, read_grades
from lsa_index.marking.scoring.agreement import Agreement, agreement, place_keys

MEASURES = ("score", "grade", "relation_score", "words")
_COLUMNS = (
    *(Column(name) for name in ("essay_id", "score", "words")),
    *(
        Column(name, required=False)
        for name in ("question_id", "grade", "graded_by", "relation_score", "name")
    ),
)


def evaluate_scores(results: StrPath, grades: StrPath, options: ReadOptions) -> list[Agreement]:
    """Essays whose grades were given to `score` are left out: they would raise the figures."""
    if Path(results).suffix.lower() == ".html":
        raise InputError(f"{results}: a page is not a table; score again with -o scores.csv")
    measures: dict[str, dict[GradeKey, float]] = {name: {} for name in MEASURES}
    answered, bad, names = [], [], {}
    for row in read_table(results, _COLUMNS, ReadOptions(options.encoding)):
        answered.append(key := (unescaped(row["essay_id"]), unescaped(row["question_id"])))
        names[key[0]] = unescaped(row["name"])
        for name in (name for name in MEASURES if row[name] and row["graded_by"] != "teacher"):
            if (value := parse_number(row[name])) is None:
                bad.append(row.number)
            else:
                measures[name][key] = value
    if bad:
        raise InputError(
            f"{results}: row {listing(bad)} has a figure that is not a number; score again"
        )
    given = read_grades(grades, options, names)
    keys = place_keys(list(given), answered, "grades")
    return agreement(
        measures, {key: mark.value for key, mark in zip(keys, given.values(), strict=True)}
    )
