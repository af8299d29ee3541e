"""Exams: a table with a column for each question, and one document with numbered answers."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import docx, run_of, zipped

from lsa_index import InputError, Question, read_essays
from lsa_index.formats.documents.model import Document
from lsa_index.formats.essays.labels import AskedQuestions
from lsa_index.formats.essays.model import Essay
from lsa_index.formats.essays.scripts import Splitter

HOME, FOOD, FOES = "Where do koalas live?", "What do koalas eat?", "Name their threats."
QUESTIONS = [Question(HOME, question_id="1"), Question(FOOD, question_id="2")]
EXPECTED = {("a@example.org", "1"): "Forest.", ("a@example.org", "2"): "Leaves."}


@pytest.fixture
def answers(write):
    def read(table, questions=QUESTIONS):
        essays = read_essays(write("t.csv", table), questions=questions)
        return {(e.essay_id, e.question_id): " ".join(e.paragraphs) for e in essays}

    return read


@pytest.mark.parametrize(
    "table",
    [
        f"ID,Startzeit,Fertigstellungszeit,E-Mail,{HOME},{FOOD}\n1,1.2.26 9:00,1.2.26 9:30,a@example.org,Forest.,Leaves.",
        f"Email,Submission,{HOME},{FOOD}\na@example.org,It is my own work.,Forest.,Leaves.",
        "E-Mail,Status,Antwort 1,Antwort 2\na@example.org,Beendet,Forest.,Leaves.\na@example.org,In Bearbeitung,-,-",
        f"Timestamp,Email Address,Score,{FOOD},{FOOD} [Score],{HOME}\n2026/01/01 9:00,a@example.org,0 / 2,Leaves.,0,Forest.",
        f"ID,Start time,Completion time,Email,Name,{HOME},Points - {HOME},Feedback - {HOME},{FOOD},Points - {FOOD}\n1,x,x,a@example.org,A,Forest.,1,Good,Leaves.,0",
        "Surname,First name,ID number,Email address,State,Grade/10.00,Response 1,Right answer 1,Response 2\nA,A,,a@example.org,Finished,-,Forest.,x,Leaves.\nOverall average,,,,,5,,,",
        f"Email address,Question 1,Response 1,Question 2,Response 2\na@example.org,{FOOD},Leaves.,{HOME},Forest.",
        "Nachname;Vorname;E-Mail-Adresse;Antwort 1;Antwort 2\nA;A;a@example.org;Forest.;Leaves.",
        "Term 2 exam\n\nEmail,Q2,Q1\na@example.org,Leaves.,Forest.",
        "Email,1,2\na@example.org,Forest.,Leaves.",
        f"Email,{HOME},{FOOD},{FOOD}2\na@example.org,Forest.,,Leaves.",
        f"Email,Question #,Question,Response\na@example.org,7,{FOOD},Leaves.\na@example.org,8,{HOME},Forest.",
        "Email,Question,Answer\na@example.org,2.0,Leaves.\na@example.org,Q1,Forest.",
        "Email,Koalas live where?,Koalas eat what?\na@example.org,Forest.,Leaves.",
        'Marca temporal,Correo,1. Where do kolas live,"What do koalas eat? (Answer in one line, 2 marks)"\nx,a@example.org,Forest.,Leaves.',
    ],
    ids="microsoft-german other-column unfinished google microsoft moodle moodle-texts german title numbers branches rows row-numbers topic nearly".split(),
)
def test_columns_are_matched_by_text_or_number(answers, table):
    assert answers(table) == EXPECTED


def test_canvas_student_analysis_gives_the_last_attempt(answers):
    table = (
        f"name,id,sis_id,section,submitted,attempt,881: {HOME},1.0,882: {FOOD},1.0,n correct,score\n"
        "A,51,,x,x,2,Forest.,0,Leaves.,0,0,0\nA,51,,x,x,1,Sea.,0,Fish.,0,0,0\n"
    )
    assert answers(table) == {("51", "1"): "Forest.", ("51", "2"): "Leaves."}


def test_moodle_gives_the_last_finished_attempt_and_a_dash_is_no_answer(answers):
    table = (
        "Email address,State,Started on,Response 1,Response 2\n"
        "a@example.org,Finished,10 March 2026 9:00 AM,Forest.,-\n"
        "a@example.org,Finished,9 March 2026 1:00 PM,Sea.,Fish.\n"
        "a@example.org,In progress,11 March 2026 9:00 AM,-,-\n"
    )
    assert answers(table) == EXPECTED | {("a@example.org", "2"): ""}


def test_questions_drawn_at_random_are_matched_row_by_row(answers):
    table = f"Username,Question 1,Response 1\na,{FOOD},Leaves.\nb,{HOME},Forest.\n"
    assert answers(table) == {("a", "2"): "Leaves.", ("b", "1"): "Forest."}


def test_questions_that_differ_in_a_number_are_not_confused(answers):
    questions = [Question(f"Explain the causes of type {n} diabetes.") for n in (1, 2)]
    table = "Name,Explain the cause of type 2 diabetes,Explain the cause of type 1 diabetes\nA,Two.,One."
    assert answers(table, questions) == {("A", "q1"): "One.", ("A", "q2"): "Two."}


def test_two_rows_with_one_name_are_both_kept(answers):
    found = answers(f"Timestamp,Name,{HOME},{FOOD}\nx,A,One.,-\nx,A,Two.,-\n")
    assert (found["A row 2", "1"], found["A row 3", "1"]) == ("One.", "Two.")


def test_a_question_with_no_column_is_an_error_that_names_the_columns(answers):
    with pytest.raises(InputError, match=r"What do koalas eat.*'Describe their diet\.'"):
        answers(f"Timestamp,Name,{HOME},Describe their diet.\nx,A,Forest.,Leaves.")


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (
            f"Contact,Name,{HOME},{FOOD}\nt@example.org,Ann,x,x\nt@example.org,Bo,x,x",
            "two students",
        ),
        ("Timestamp,1. Name,2. Student number\nx,Ann,7", "no column was matched"),
        (f"Name,{HOME},{FOOD},{FOOD}\nAnn,Forest.,Leaves.,Buds.", "no column was matched"),
        ("Name," + ",".join(f"Q{n}" for n in range(50_000)) + "\nAnn", "limit of 2,000 columns"),
    ],
    ids=range(4),
)
def test_a_table_that_could_be_misread_is_refused(answers, table, cause):
    with pytest.raises(InputError, match=cause):
        answers(table)


def test_one_column_of_a_quiz_can_be_chosen_and_what_it_lacks_is_reported(write):
    table = (
        "Surname,First name,Email,State,Response 1,Response 2\nA,A,a@example.org,Finished,x,Leaves.\n"
        'B,B,b@example.org,In progress,x,-\nC,C,c@example.org,Finished,x,"Anhänge: e.pdf (1,5 KB)"\n'
        'D,D,d@example.org,Finished,x,"<p><a href=""https://example.org/1"">My essay</a></p>"\nOverall average,,,,,'
    )
    essays = read_essays(write("t.csv", table), columns={"text": "Response 2"})
    assert essays[0].paragraphs == ("Leaves.",)
    assert [bool(essay.problem) for essay in essays] == [False, True, True, True]


def test_an_uploaded_answer_is_not_read(write):
    table = (
        "Username,Response 1,Response 2\na,https://example.org/open?id=1,Attachments: a.pdf (12 KB)"
    )
    assert [bool(e.problem) for e in read_essays(write("t.csv", table), questions=QUESTIONS)] == [
        True,
        True,
    ]


def test_the_command_says_how_it_matched(cli, write):
    write("q.csv", f"question_id,question,reference\n1,{HOME},In dry forest.\n2,{FOOD},Gum leaves.")
    write(
        "t.csv",
        f"Email,Room,{HOME},Response 2\na@example.org,3b,In dry forest.,Bamboo.".replace(
            "Response 2", "Q2"
        ),
    )
    done = cli("score", "t.csv", "--questions", "q.csv")
    assert [float(row["score"]) for row in done.rows] == [1, 0]
    for said in (
        f"1 is the column '{HOME}', found by its text",
        "2 is the column 'Q2', found by its number",
        "not answers: 'Room'",
    ):
        assert said in done.err
    assert cli("score", "t.csv", "--question", HOME).rows[0]["words"] == "3"


def split(text, count=2, **more):
    """The answers, or why there are none. Bars separate paragraphs."""
    document = Document(tuple(text.split("|")), **more)
    asked = AskedQuestions([f"q{n + 1}" for n in range(count)], [HOME, FOOD, FOES][:count])
    found = Splitter(asked)(Essay.of("a", "", document), document)
    if len(found) == 1:
        return "unclear" if "unclear" in found[0].problem else "whole"
    return ["|".join(essay.paragraphs) for essay in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("My name|1. Forest.|It is dry.|2) Leaves.", ["Forest.|It is dry.", "Leaves."]),
        ("2. Leaves.|1.Forest.", ["Forest.", "Leaves."]),
        ("Question 1|Forest:|1. dry|2. open|Q2: Leaves.", ["Forest:|1. dry|2. open", "Leaves."]),
        (f"1. {HOME}|Forest.|{FOOD} Leaves.", ["Forest.", "Leaves."]),
        (f"1. {HOME}|Forest.|2. Leaves.", ["Forest.", "Leaves."]),
        ("1. Two places.|1. dry|2. open|2. Leaves.", ["Two places.|1. dry|2. open", "Leaves."]),
        ("1. Forest.|2. They eat:|1. leaves|2. buds", ["Forest.", "They eat:|1. leaves|2. buds"]),
        ("Instructions:|1. Write well|2. Be brief|1. Forest.|2. Leaves.", ["Forest.", "Leaves."]),
        ("1a. Forest.|1b. Dry.|2. Leaves.", ["Forest.|Dry.", "Leaves."]),
        ("Question 2|Leaves.", ["", "Leaves."]),
        (
            "Question 1|Forest.|2.5 million live there.|Question 2|Leaves.",
            ["Forest.|2.5 million live there.", "Leaves."],
        ),
        (
            "1. Forest.|1.5 million live there.|2. Leaves.",
            ["Forest.|1.5 million live there.", "Leaves."],
        ),
        ("Question One|Forest.|Problem 2: Leaves.", ["Forest.", "Leaves."]),
        (
            "Q1 forest.|Q2 leaves.|Q10 = 2 here.|4|More.",
            ["forest.", "leaves.|Q10 = 2 here.|4|More."],
        ),
        ("Question 1 Forest. Question 2 Leaves.", ["Forest.", "Leaves."]),
        ("Question 1|Forest.|Question 2|Task 1: chew.", ["Forest.", "Task 1: chew."]),
        ("2. March 2026|1. Forest.|2. Leaves.", ["Forest.", "Leaves."]),
        (f"1. {HOME}|2. {FOOD}|1. Forest.|2. Leaves.", ["Forest.", "Leaves."]),
        (
            "Answer all of these questions:|1. Forest.|2. Leaves.|3. Not asked.",
            ["Forest.", "Leaves."],
        ),
        ("Koalas live in two kinds of place.|1. Forest.|2. Woodland.", "unclear"),
        ("Question 1|Forest.|2 Leaves are eaten.", "unclear"),
        ("1. Forest.|3. Leaves.", "unclear"),
        ("Question 1|Forest.|Question 2|Q1 I have answered. Leaves.", "unclear"),
        ("Koalas live in forest.|They eat leaves.", "whole"),
        ("Koalas live in forest, and they eat:|1. leaves|2. buds", "whole"),
        ("1. Forest. 2. Leaves.", "unclear"),
        ("They live in the dry forest.|Question 2|Leaves.", "unclear"),
        ("1. Forest.|2. Food.|1. leaves|2. buds", "unclear"),
    ],
)
def test_a_script_is_split_at_its_answers_and_a_list_is_a_list(text, expected):
    assert split(text) == expected


def test_drawn_numbers_and_headings_count():
    assert split("Forest.|Leaves.", numbers={0: "1.", 1: "2."}) == ["Forest.", "Leaves."]
    found = split(
        "1 Home|dry|open|2 Food|Leaves.", numbers={1: "1.", 2: "2."}, headings=frozenset({0, 3})
    )
    assert found == ["Home|dry|open", "Food|Leaves."]


def test_subheadings_and_lists_under_headings_start_no_answer():
    text = "Question 1|1. Dry|2. Open|Question 2|Leaves."
    assert split(text, headings=frozenset({0, 1, 2, 3})) == ["1. Dry|2. Open", "Leaves."]
    assert (
        split("Home|1. dry|2. open|Food|Leaves.|Foes|Dogs.", 3, headings=frozenset({0, 3, 5}))
        == "unclear"
    )


def test_headings_count_by_their_topic_and_a_reports_sections_do_not():
    topics = frozenset({0, 1, 3})
    assert split(
        "Koalas|What they eat|Leaves.|Living places: where they live|Forest.", headings=topics
    ) == ["Forest.", "Leaves."]
    assert (
        split("1 Introduction|Forest.|2 Discussion|Leaves.", headings=frozenset({0, 2})) == "whole"
    )


def test_with_one_question_a_numbered_list_is_never_split():
    assert split("1. Forest.|2. Leaves.", count=1) == "whole"


@given(
    st.lists(st.sampled_from([0, 2, 3, 4]), min_size=3, max_size=3),
    st.sampled_from(["1.", "(1)", "Question 1:"]),
)
def test_lists_inside_answers_never_move_text_to_another_question(lengths, style):
    bodies = [
        "|".join([f"Answer {'abc'[n]}:", *(f"{k + 1}. item" for k in range(length))])
        for n, length in enumerate(lengths)
    ]
    found = split(
        "|".join(f"{style.replace('1', str(n + 1))} {body}" for n, body in enumerate(bodies)), 3
    )
    assert found == bodies or (found == "unclear" and style == "1.")


def test_a_long_export_with_the_questions_in_each_row_is_read_whole(answers):
    rows = (f'u{n},{HOME},"Forest, {n}.",{FOOD},Leaves {n}.' for n in range(2000))
    read = answers("\n".join(["Username,Question 1,Response 1,Question 2,Response 2", *rows]))
    assert read == {
        (f"u{n}", question): text
        for n in range(2000)
        for question, text in (("1", f"Forest, {n}."), ("2", f"Leaves {n}."))
    }


def test_questions_with_one_text_take_their_columns_in_order(answers):
    questions = [Question("Explain your answer.", question_id=own) for own in "ab"]
    table = "What is your name?,Explain your answer.,Explain your answer.\nAnn,One.,Two."
    assert answers(table, questions) == {("Ann", "a"): "One.", ("Ann", "b"): "Two."}


def test_with_no_questions_each_column_of_written_answers_is_one(answers):
    table = "Name,Set,Define osmosis,Define diffusion\nAnn,3,Water moves.,Gas spreads."
    assert answers(table, []) == {
        ("Ann", "Define osmosis"): "Water moves.",
        ("Ann", "Define diffusion"): "Gas spreads.",
    }


def test_a_late_table_may_lack_a_question(answers, caplog):
    assert answers(f"Name,{HOME}\nAnn,Forest.") == {("Ann", "1"): "Forest."}
    assert f"no column answers '{FOOD}'" in caplog.text


def test_the_command_line_shows_the_columns_and_takes_her_choice(cli, write):
    write("q.csv", f"question_id,question\n1,{HOME}\nB2,{FOOD}")
    write("t.csv", f"Who,{HOME},Their diet,Why that?,Any remarks?\nAnn,Forest.,Leaves.,Soft.,No.")
    shown = cli("columns", "t.csv", "--questions", "q.csv").rows
    assert [(row["column"], row["role"], row["samples"]) for row in shown[:3]] == [
        ("A", "ignore", "Ann"),
        ("B", "question 1", "Forest."),
        ("C", "ignore", "Leaves."),
    ]
    read = "paragraphs", "t.csv", "--questions", "q.csv"
    assert '--column "question B2=C"' in cli(*read).error
    rows = cli(*read, "--column", "question B2=their diet+D", "--column", "name=A").rows
    assert [(row["essay_id"], row["question_id"], row["text"]) for row in rows] == [
        ("Ann", "1", "Forest."),
        ("Ann", "B2", "Leaves."),
        ("Ann", "B2", "Soft."),
    ]
    assert len(cli(*read, "--column", "ignore=C+D+E").rows) == 1
    assert "no such question" in cli(*read, "--column", "question 9=C").error


@given(st.permutations(range(12)))
def test_the_order_of_the_columns_does_not_matter(tmp_path_factory, order):
    questions = [Question(f"Explain law {n} of the list.", question_id=f"x{n}") for n in range(12)]
    path = tmp_path_factory.mktemp("exam") / "t.csv"
    header, row = (questions[n].text for n in order), (f"Answer {n}" for n in order)
    path.write_text(f"Name,{','.join(header)}\nAnn,{','.join(row)}")
    read = {essay.question_id: essay.paragraphs for essay in read_essays(path, questions=questions)}
    assert read == {f"x{n}": (f"Answer {n}",) for n in range(12)}


CANVAS = f"name,id,attempt,11: {HOME},1.0,12: {FOOD},1.0,n correct,score\n"


@pytest.mark.parametrize(
    "table",
    [
        CANVAS + "A,41,1,In dry forest.,0,,,0,0\nB,42,1,,0,Gum leaves.,0,0,0",
        f"ID number,Question 1,Response 1,Question 2,Response 2\n41,{HOME},In dry forest.,-,-\n42,{FOOD},Gum leaves.,{HOME},-",
    ],
    ids=["canvas", "moodle"],
)
def test_a_question_that_was_not_drawn_is_not_in_the_total(cli, write, tmp_path, table):
    write("q.csv", f"question_id,question,reference\n1,{HOME},In dry forest.\n2,{FOOD},Gum leaves.")
    write("g.csv", "Identifier,Grade,Maximum grade\nParticipant 41,,10\nParticipant 42,,10\n")
    cli(
        "score",
        write("t.csv", table),
        "--questions",
        "q.csv",
        "--gradebook",
        "g.csv",
        "--suggested",
    )
    rows = (tmp_path / "g-marked.csv").read_text().splitlines()[1:]
    assert [row.split(",")[1] for row in rows] == ["10", "5"]  # B was asked both, and answered one


def test_the_name_of_an_uploaded_file_is_no_answer(write):
    table = CANVAS + "A,41,1,My essay.docx,0,It is in notes.txt,0,0,0\nB,42,1,,0,Leaves.,0,0,0"
    essays = read_essays(write("t.csv", table), questions=QUESTIONS)
    assert [bool(essay.problem) for essay in essays] == [True, False, False, False]
    assert essays[0].paragraphs == ()


def test_a_script_with_no_numbers_gets_no_mark(write):
    [essay] = read_essays(write("a.txt", "They live in forest."), questions=QUESTIONS)
    assert "no numbers or headings" in essay.problem


def test_questions_on_one_line_are_not_guessed_at():
    assert split(f"{HOME} {FOOD}|Forest. Leaves.") == "unclear"


ROWS = [["Question 1", "Question 2"], ["Forest.", "Leaves."], ["It is dry.", ""]]


def table_of(table, row, cell):
    return table.format("".join(row.format("".join(map(cell.format, own))) for own in ROWS))


@pytest.mark.parametrize(
    ("name", "data"),
    [
        (
            "a.docx",
            docx(
                table_of(
                    "<w:tbl>{}</w:tbl>",
                    "<w:tr>{}</w:tr>",
                    f"<w:tc><w:p>{run_of('{}')}</w:p></w:tc>",
                )
            ),
        ),
        ("a.html", table_of("<table>{}</table>", "<tr>{}</tr>", "<td>{}</td>")),
        ("a.rtf", table_of(r"{{\rtf1 {}}}", r"\trowd {}\row ", r"\intbl {}\cell ")),
        (
            "a.odt",
            zipped(
                {
                    "content.xml": table_of(
                        "<d><table>{}</table></d>",
                        "<table-row>{}</table-row>",
                        "<table-cell><p>{}</p></table-cell>",
                    )
                }
            ),
        ),
    ],
    ids=range(4),
)
def test_answers_side_by_side_go_to_the_question_above_them(write, name, data):
    essays = read_essays(write(name, data), questions=QUESTIONS)
    assert [essay.paragraphs for essay in essays] == [("Forest.", "It is dry."), ("Leaves.",)]


def test_a_row_of_totals_does_not_change_the_ids(answers):
    table = CANVAS + "A,41,1,Forest.,1,Leaves.,0,1,1\nTotal,,1,,1,,0,1,1"
    assert answers(table) == {("41", "1"): "Forest.", ("41", "2"): "Leaves."}


def test_a_name_typed_in_two_ways_is_one_student(answers):
    table = "Name,Question,Answer\nAnn Lee,1,Forest.\nann lee.,2,Leaves.\nBo,1,Sea.\nBo,2,Fish."
    assert answers(table)["Ann Lee", "2"] == "Leaves."


def test_questions_that_differ_in_a_sign_are_not_confused(answers):
    questions = [Question("What is 6 - 2?"), Question("What is 6 + 2?")]
    found = answers("Name,What is 6+2?,What is 6 - 2?\nA,8,4", questions)
    assert found == {("A", "q1"): "4", ("A", "q2"): "8"}


def test_a_rows_question_counts_more_than_its_number(answers):
    rows = f"a@example.org,1,{FOOD},Leaves.\na@example.org,2,{HOME},Forest."
    assert answers(f"Email,Question number,Question,Response\n{rows}") == EXPECTED


def test_a_similar_question_of_the_bank_is_not_hers(answers, caplog):
    text = "Describe the stages of mitosis in an animal cell."
    table = f"Username,Question 1,Response 1\na,{text},One.\nb,{text.replace('mit', 'mei')},Two."
    assert answers(table, [Question(text)]) == {("a", ""): "One."}
    assert "meiosis" in caplog.text


def test_a_tutors_address_is_no_students_id(answers):
    rows = "x,Ann,t@example.org,One.,-\nx,Bo,t@example.org,Two.,-"
    assert {name for name, _ in answers(f"Timestamp,Pupil,Tutor email,{HOME},{FOOD}\n{rows}")} == {
        "Ann",
        "Bo",
    }


def test_a_form_beside_the_essays_is_not_taken_for_answers(write, tmp_path):
    write("class/ann.txt", "Forest.")
    write("class/log.csv", "Timestamp,Name,Reason for extension\nx,Dan,I was ill")
    essays = read_essays(tmp_path / "class", questions=QUESTIONS[:1])
    assert [(essay.essay_id, bool(essay.problem)) for essay in essays] == [
        ("ann", False),
        ("log", True),
    ]
