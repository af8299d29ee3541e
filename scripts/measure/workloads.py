"""Large inputs for the benchmark, put together from the sentences of public essays."""

import csv
import io
import random
import re
import zipfile
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path
from xml.sax.saxutils import escape

_WORD_NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
PENDULUM_POINTS = """A longer string gives a longer period.
The mass of the bob does not affect the period.
The angle of release has little effect on the period.
The period is proportional to the square root of the length.
Each measurement was repeated to reduce random error.
Human reaction time is a source of error in the timing.
Overlapping error bars show that a difference is not significant.
The results may not hold for very large angles.
"""


def paragraphs(answers: Path, least: int = 90) -> Iterator[str]:
    """Endless paragraphs of `least` words or a few more. Random sentences make each distinct."""
    with answers.open(encoding="utf-8", newline="") as file:
        text = " ".join(row["text"] for row in csv.DictReader(file))
    found = (sentence.split() for sentence in re.split(r"(?<=[.!?])\s", text))
    sentences = [(" ".join(words), len(words)) for words in found if 3 < len(words) < 40]
    chance = random.Random(0)
    while True:
        chosen, length = [], 0
        while length < least:
            sentence, size = chance.choice(sentences)
            chosen.append(sentence)
            length += size
        yield " ".join(chosen)


def table_of(path: Path, key: str, texts: Iterable[str]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([key, "text"])
        writer.writerows((f"e{n}", text) for n, text in enumerate(texts))
    return path


def essay_table(path: Path, answers: Path, count: int) -> Path:
    """`count` paragraphs, five to an essay."""
    source = paragraphs(answers)
    return table_of(path, "essay_id", ("\n\n".join(islice(source, 5)) for _ in range(count // 5)))


def abstract_table(path: Path, abstracts: Path, count: int) -> Path:
    """`count` texts of about 150 words, as an abstract has."""
    return table_of(path, "essay_id", islice(paragraphs(abstracts, 140), count))


def query_table(path: Path, answers: Path, count: int) -> Path:
    return table_of(path, "query_id", islice(paragraphs(answers), count))


def submissions_zip(path: Path, answers: Path, count: int) -> Path:
    """A Moodle export of five-page Word files: 25 paragraphs each."""
    source = paragraphs(answers)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as export:
        for number in range(count):
            body = "".join(
                f"<w:p><w:r><w:t>{escape(text)}</w:t></w:r></w:p>" for text in islice(source, 25)
            )
            data = io.BytesIO()
            with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as document:
                xml = (
                    f'<w:document xmlns:w="{_WORD_NAMESPACE}"><w:body>{body}</w:body></w:document>'
                )
                document.writestr("word/document.xml", xml)
            export.writestr(
                f"Participant_{number}_assignsubmission_file/essay.docx", data.getvalue()
            )
    return path


def as_parquet(table: Path, group_rows: int) -> Path:
    from pyarrow import csv as arrow_csv
    from pyarrow import parquet

    rows = arrow_csv.read_csv(table, parse_options=arrow_csv.ParseOptions(newlines_in_values=True))
    parquet.write_table(rows, path := table.with_suffix(".parquet"), row_group_size=group_rows)
    return path


def exam_tables(folder: Path, essays: Path, questions: int, students: int) -> tuple[Path, Path]:
    """Short answers and their questions. Mohler's and Beetle's are used again if they run out."""
    found = []
    for own in (essays / "mohler", essays / "beetle"):
        asked, given = (
            list(csv.DictReader(io.StringIO((own / name).read_text(encoding="utf-8"))))
            for name in ("questions.csv", "answers.csv")
        )
        for row in asked:
            found.append(
                (row, [a["text"] for a in given if a["question_id"] == row["question_id"]])
            )
    random.Random(0).shuffle(found)
    tables = [("essay_id", "question_id", "text")], [("question_id", "question", "reference")]
    for number, (row, texts) in enumerate(islice(cycle(found), questions)):
        tables[0].extend((f"s{n}", f"q{number}", texts[n % len(texts)]) for n in range(students))
        tables[1].append((f"q{number}", row["question"], row["reference"]))
    paths = folder / "answers.csv", folder / "questions.csv"
    for path, rows in zip(paths, tables, strict=True):
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
    return paths
