"""What the class missed and got wrong, and how many stated each link of the concept map."""

from collections import Counter
from statistics import median

from lsa_index.app.web.pages import assignment, assignment_pages, chosen_question, page
from lsa_index.reports.concept_map import MOST_DRAWN, drawn

BINS = 10
pages = assignment_pages("overview")


@pages.get("/class")
def overview() -> bytes:
    current, question = assignment(), chosen_question()
    board = current.board
    answers = board.answers(question)
    if not (question and answers):
        return page("class.html", answers=[])
    rows = []
    for place, planned in enumerate(question.points):
        lines = [answer.lines[place] for answer in answers]
        counts = Counter(line.verdict.status.value for line in lines)
        confirmed = sum(line.is_confirmed for line in lines)
        rows.append((planned, counts, confirmed, board.kept(question, planned.key)))
    marks = (answer.mark for answer in answers if answer.mark)
    totals = [mark.value * question.out_of / mark.out_of for mark in marks if mark.out_of]
    bins = Counter(min(int(BINS * total / question.out_of), BINS - 1) for total in totals)
    uses = current.link_uses(question.key)
    ranked = sorted(enumerate(uses or ()), key=lambda row: -len(row[1].stating | row[1].denying))
    in_map = sorted(ranked[:MOST_DRAWN], key=lambda row: row[0])
    ends = tuple((use.link.subject, use.link.relation, use.link.object) for _, use in in_map)
    return page(
        "class.html",
        answers=answers,
        rows=rows,
        bins=[bins[n] for n in range(BINS)],
        median=median(totals) if totals else None,
        is_counted=uses is not None,
        links=ranked,
        in_map=in_map,
        drawing=drawn(ends) if ends else None,
    )
