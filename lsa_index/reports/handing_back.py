"""Writes what a class gets back: the filled gradebook, and the feedback pages."""

from pathlib import Path

from lsa_index.formats.course_systems.gradebook import Gradebook
from lsa_index.marking.markbook.book import Markbook
from lsa_index.reports.feedback import feedback_pages, write_feedback
from lsa_index.reports.gradebook import filled_gradebook, write_gradebook


def hand_back_files(
    markbook: Markbook,
    book: Gradebook | None,
    book_output: Path | None,
    feedback: Path | None,
    *,
    with_suggestions: bool,
) -> None:
    filled = None
    if book and book_output:
        filled = filled_gradebook(book, markbook, with_suggestions=with_suggestions)
        write_gradebook(book_output, book, filled, markbook)
    if feedback:
        pages = feedback_pages(markbook.students, filled, with_suggestions=with_suggestions)
        write_feedback(feedback, pages, markbook.names, book)
