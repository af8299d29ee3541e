"""The usual headings of a table with one essay in each row."""

from lsa_index.core.tables import Column

ESSAY_ID = Column(
    "essay_id",
    (
        "student id|participant id|user id|candidate id|student number|student no|candidate number"
        "|id number|matricola|matrikelnummer",
        "id|identifier|identificativo|submission id|answer id|response id",
        "student|participant|candidate|username|user|studente",
        "name|full name|student name|nome",
        "email|email address",
    ),
)
QUESTION_ID = Column(
    "question_id", ("qid|question no|question number|prompt id|item id",), required=False
)
QUESTION_TEXT = Column("question", ("question text|prompt|frage|domanda",), required=False)
ESSAY_TEXT = Column(
    "text",
    (
        "essay|response|answer|essay text|answer text|response text|student answer|student response"
        "|full text|online text|testo|risposta|tema|antwort|aufsatz",
        "submission|body|content",
    ),
)
STUDENT_NAME = Column("name", ("full name|student name",), required=False)
