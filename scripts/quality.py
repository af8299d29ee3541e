"""Prints the tables of docs/quality.md.

Usage: python scripts/quality.py DATA [TABLE]... [--encoder NAME] [--meaning]
       python scripts/quality.py DATA judges --model NAME [--server ADDRESS] [--send-to PLACE]

A TABLE is a key of `TABLES`.
DATA is the folder of public data that docs/quality.md describes.
"""

import argparse
import logging
from pathlib import Path

from measure import (
    alignment,
    annotation,
    comparison,
    drafting,
    essays,
    judges,
    overview,
    print_table,
    search,
    verdicts,
)

TABLES = {
    "overview": overview.overview,
    "index": essays.index,
    "verdicts": verdicts.verdicts,
    "judges": judges.judges,
    "contradictions": verdicts.contradictions,
    "criteria": verdicts.criteria,
    "score": essays.score,
    "calibrate": essays.calibrate,
    "annotate": annotation.annotate,
    "draft": drafting.draft,
    "align": alignment.align,
    "languages": alignment.languages,
    "review": alignment.review,
    "together": alignment.together,
    "coherence": alignment.coherence,
    "compare": comparison.compare,
    "search": search.search,
    "confidence": search.confidence,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("tables", nargs="*", default=list(TABLES))
    parser.add_argument("--encoder", help="also measure with this sentence encoder")
    parser.add_argument(
        "--meaning",
        dest="judges",
        action="store_const",
        const=["words", "meaning"],
        default=["words"],
        help="also measure the verdicts of the judge by meaning",
    )
    parser.add_argument("--wordnet", default="/usr/share/wordnet", help="an English dict folder")
    own = parser.add_argument_group("judges, which can measure your own language model")
    for name in ("--model", "--server", "--send-to"):
        own.add_argument(name, default="", help="as for lsa-index score")
    own.add_argument("--sets", nargs="*", default=["glucose", "coaster"], help="besides khan")
    own.add_argument("--each", type=int, default=10, help="answers to each khan question")
    arguments = parser.parse_args()
    logging.getLogger("lsa_index").setLevel(logging.ERROR)
    for name in arguments.tables:
        print_table(TABLES[name](arguments))


if __name__ == "__main__":
    main()
