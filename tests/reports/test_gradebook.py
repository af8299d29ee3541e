import pytest

MOODLE = (
    '\ufeffIdentifier,"Full name",Status,Grade,"Maximum Grade","Last modified (grade)"\r\n'
    '"Participant 41","A, Student","Submitted\r\nlate",{},20.00,-\r\n'
    '"Participant 42",=B,Submitted,{},20.00,-\r\n'
    '"Participant 43",C,Submitted,17.50,20.00,-\r\n'
    '"Participant 44",D,"No submission",,20.00,-\r\n'
)
CANVAS = (
    "Student,ID,SIS User ID,Section,Quiz (7),Essay (8),Current Score\n"
    "    Points Possible,,,,5.00,20.00,(read only)\n"
    '"A, Student",41,007,x,3.00,{},60\n'
    "B,42,008,x,,{},\n"
)


def marked(*marks):
    """A name that a spreadsheet would run becomes text."""
    return MOODLE.replace(",=B", ",'=B").format(*marks).encode()


@pytest.fixture
def score(cli, write):
    write("essays.csv", "id,text\n41,Koalas eat leaves.\n42,It rains.\n43,It rains.\n99,It rains.")
    write("answer.txt", "Koalas eat leaves.")
    return lambda *more: cli(
        "score",
        "essays.csv",
        "--question",
        "Diet?",
        "--reference",
        "answer.txt",
        "--suggested",
        *more,
    )


def test_only_empty_grade_cells_of_a_moodle_worksheet_change(score, write, tmp_path):
    original = write("g.csv", MOODLE.format("", ""))
    done = score("--gradebook", original)
    assert (tmp_path / "g-marked.csv").read_bytes() == marked("20", "0")
    assert original.read_bytes() == MOODLE.format("", "").encode()
    assert "no essay: D (Participant 44)" in done.err
    assert "no row in the gradebook: 99" in done.err
    assert "left so: C (Participant 43)" in done.err


def test_a_canvas_gradebook_needs_its_assignment_named(score, write, tmp_path):
    path = write("g.csv", CANVAS.format("", ""))
    assert "Quiz (7), Essay (8)" in score("--gradebook", path).error
    score("--gradebook", path, "--column", "gradebook=essay", "--gradebook-output", "out.csv")
    assert (tmp_path / "out.csv").read_text() == (
        "Student,ID,SIS User ID,Section,Essay (8)\n    Points Possible,,,,20.00\n"
        '"A, Student",41,007,x,20\nB,42,008,x,0\n'
    )


def test_decimal_commas_are_kept(score, write, tmp_path):
    write(
        "essays.csv",
        "id,text\n" + "\n".join(f"4{n},Koalas eat {'leaves' * (n % 2)}." for n in range(1, 6)),
    )
    grades = write("grades.csv", "id;grade\n41;7,5\n42;2\n43;8\n44;1\n45;9")
    score(
        "--grades",
        grades,
        "--gradebook",
        write("g.csv", "ID;Bewertung;Bestwertung\nTeilnehmer/in41;;10,00\n"),
    )
    assert (tmp_path / "g-marked.csv").read_text().splitlines()[1] == 'Teilnehmer/in41;"7,5";10,00'


def test_the_export_is_never_overwritten_and_a_wrong_one_is_refused(score, write):
    path = write("g.csv", MOODLE.format("", "").replace("Participant 4", "Participant 7"))
    assert "also an input" in score("--gradebook", path, "--gradebook-output", path).error
    assert "none of its students" in score("--gradebook", path).error


def test_grades_on_a_smaller_scale_than_the_gradebooks_get_a_warning(score, write):
    write(
        "essays.csv",
        "id,text\n" + "\n".join(f"4{n},Koalas eat {'leaves' * (n % 2)}." for n in range(1, 6)),
    )
    grades = write("grades.csv", "id,grade\n41,5\n42,2\n43,4\n44,1\n45,5")
    assert (
        "not rescaled"
        in score("--grades", grades, "--gradebook", write("g.csv", MOODLE.format("", ""))).err
    )


def test_a_groups_id_is_not_taken_for_a_students(score, write):
    write("essays.csv", "id,name,text\n41,Group 2,Koalas eat leaves.\n42,,It rains.")
    assert (
        "no row in the gradebook: 41"
        in score("--gradebook", write("g.csv", MOODLE.format("", ""))).err
    )


def test_one_id_column_serves_for_all_students(score, write, tmp_path):
    sheet = "Identifier,ID number,Grade,Maximum Grade\nParticipant 42,41,{},20\nParticipant 77,42,{},20\n"
    score("--gradebook", write("g.csv", sheet.format("", "")))
    assert (tmp_path / "g-marked.csv").read_text() == sheet.format("20", "0")
    tied = write(
        "t.csv",
        "Identifier,ID number,Grade,Maximum Grade\nParticipant 42,41,,20\nParticipant 41,42,,20\n",
    )
    assert "gradebook_id" in score("--gradebook", tied).error
    assert score("--gradebook", tied, "--column", "gradebook_id=ID number").status == 0


def test_a_late_run_keeps_the_scale_and_the_earlier_files(cli, write, tmp_path):
    write(
        "q.csv",
        "question_id,question,reference\na,Diet?,Koalas eat leaves.\nb,Home?,They live in trees.",
    )
    write("class.csv", "id,question_id,text\n42,b,They live in trees.")
    write("late.csv", "id,question_id,text\n41,a,Koalas eat leaves.")
    back = (
        "--gradebook",
        write("g.csv", MOODLE.format("", "")),
        "--feedback",
        "pages",
        "--suggested",
    )
    cli("score", "class.csv", "--questions", "q.csv", "--save", "kept", *back)
    cli("score", "late.csv", "--assignment", "kept", *back)
    assert (tmp_path / "g-marked.csv").read_bytes() == marked("", "10")
    assert (tmp_path / "g-marked-late.csv").read_bytes() == marked("10", "")
    assert sorted(path.name for path in (tmp_path / "pages").iterdir()) == ["41.html", "42.html"]


def test_two_outputs_cannot_share_a_name(score, write):
    assert (
        "two outputs"
        in score("--gradebook", write("g.csv", MOODLE.format("", "")), "-o", "g-marked.csv").error
    )


@pytest.mark.parametrize(
    ("book", "marked"),
    [
        ("Student,ID,SIS User ID,Section,Quiz (7)\nPoints Possible,,,,8\nA,41,,x,\n", "x,6"),
        ("First name,Last name,ID number,Quiz\nA,B,41,\n", "41,3"),
    ],
    ids=["scaled", "no-maximum"],
)
def test_the_teachers_marks_count_by_each_questions_total(cli, write, tmp_path, book, marked):
    write(
        "q.csv",
        "question_id,question,reference\n1,Diet?,Leaves. (3 marks)\n2,Home?,Trees. (1 mark)",
    )
    write("e.csv", "id,question_id,text\n41,1,Leaves.\n41,2,Caves.")
    write("v.csv", "essay_id,question_id,point_id,mark\n41,1,1,3\n41,2,1,0")
    options = (
        "--verdicts",
        "v.csv",
        "--gradebook",
        write("g.csv", book),
        "--column",
        "gradebook=Quiz",
    )
    done = cli("score", "e.csv", "--questions", "q.csv", *options)
    assert (tmp_path / "g-marked.csv").read_text().splitlines()[-1].endswith(marked)
    assert "not your scale" not in done.err
