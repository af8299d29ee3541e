"""Times one more correction, on a class that is already fitted.

Usage: python -m measure.correction ESSAYS QUESTIONS
"""

import logging
import sys
import time

from lsa_index import Assignment, Correction, read_essays
from lsa_index.core.tables import ReadOptions
from lsa_index.formats.questions.read import read_questions

if __name__ == "__main__":
    logging.getLogger("lsa_index").setLevel(logging.ERROR)
    essays, questions = read_essays(sys.argv[1]), read_questions(sys.argv[2], ReadOptions())
    start = time.perf_counter()
    fitted = Assignment.fit(essays, questions)
    whole, marked = time.perf_counter() - start, fitted.score(essays[:50])
    given = [Correction(p.essay_id, p.point_id, mark=p.mark) for r in marked for p in r.points]
    fitted = fitted.corrected(
        essays, verdicts=given, grades={r.essay_id: r.marks or 0 for r in marked}
    )
    start = time.perf_counter()
    fitted = fitted.corrected(essays, verdicts=[Correction(essays[-1].essay_id, "1", "missing")])
    refit = time.perf_counter() - start
    fitted.score(essays)
    print(
        f"  one more correction: {refit:.2f} s, or {refit / whole:.2f} x the first fit; "
        f"with all the results again: {time.perf_counter() - start:.2f} s"
    )
