"""Set up: columns, stray files, the rubric's editor, and the example."""

import threading
import time

import pytest
from app_support import CLASS, QUESTION, WORKSHEET, Teacher, text

from lsa_index.app.workspace.background import Background, Task
from lsa_index.reports.concept_map import drawn

HOME, FOOD = "Where do koalas live?", "What do koalas eat?"
QUIZ = "Surname,First name,Email address,Response 1,Response 2\n"


@pytest.fixture
def her(tmp_path):
    teacher = Teacher(tmp_path / "data")
    yield teacher
    teacher.workspace.close()


@pytest.fixture
def quiz(her):
    her.set_up({"quiz.csv": QUIZ + "A,Ann,a@example.org,Forest.,Leaves."}, "In forest.", HOME)
    her.send(her.form("setup", "add-question"), text=FOOD, rubric="Leaves.")
    return her


def answers(her):
    """By the question's text and the student's name."""
    her.wait()
    current = her.workspace[her.root.split("/")[-2]]
    return {
        (question.text, answer.essay.name or answer.essay.essay_id): answer.essay.paragraphs[0]
        for question in current.questions
        for answer in current.board.answers(question)
    }


def editors(her):
    return her.open("setup").xpath("//form[starts-with(@id, 'edit-')]")


def notices(her):
    return [
        text(notice) for notice in her.open("setup").xpath("//main/section//*[@class='notice']")
    ]


def test_a_question_keeps_its_column_under_a_new_number_and_in_a_late_table(quiz):
    quiz.send(editors(quiz)[0], question_id="3")
    quiz.send(editors(quiz)[1], question_id="1")
    late = QUIZ.replace("Response 1,", "") + "B,Bo,b@example.org,Buds."
    quiz.send(quiz.form("setup", "add-essays"), files={"late.csv": late})
    assert answers(quiz) == {
        (HOME, "Ann A"): "Forest.",
        (FOOD, "Ann A"): "Leaves.",
        (FOOD, "Bo B"): "Buds.",
    }
    assert notices(quiz) == [f"late.csv: no column answers '{HOME}'."]


def test_her_choice_of_columns_is_used_and_can_be_undone(quiz):
    form = quiz.form("setup", "columns")
    roles = [select.value for select in form.xpath(".//select")]
    assert roles[:3] == ["name", "name", "essay_id"]
    quiz.send(form, role=["ignore", "name", "essay_id", roles[4], roles[3]])
    assert answers(quiz) == {(HOME, "Ann"): "Leaves.", (FOOD, "Ann"): "Forest."}
    quiz.undo()
    assert answers(quiz) == {(HOME, "Ann A"): "Forest.", (FOOD, "Ann A"): "Leaves."}


def test_a_table_with_unknown_headings_is_read_once_she_has_chosen(her):
    her.set_up({"t.csv": "Wer,Was\nAnn,Leaves.\n"})
    assert notices(her) == ["Nothing was read. Choose the columns below, or remove this table."]
    her.send(her.form("setup", "columns"), role=["name", "text"])
    assert answers(her) == {(QUESTION, "Ann"): "Leaves."}


def test_saving_the_guesses_of_a_plain_table_changes_nothing(her):
    her.set_up({"t.csv": "Answer ID,Name,Question,Response\n7,Ann,Other words,Leaves.\n"})
    before = her.address_of("Ann"), answers(her)
    her.send(her.form("setup", "columns"))
    assert (her.address_of("Ann"), answers(her)) == before


def test_a_gradebook_and_a_stray_table_do_not_stop_the_essays(her):
    her.set_up(CLASS | {"sheet.csv": WORKSHEET, "rooms.csv": "Room,Seats\n1,30", "e.txt": ""})
    assert her.reply["message"] == "Saved: files added, with sheet.csv as the gradebook."
    assert list(her.marks()) == ["e", "Student A", "Student B", "Student C", "Student D"]
    assert "Read in full: 3. Not completely read: 1. With no text: 1." in text(her.open("setup"))
    assert "sheet.csv: marks filled in" in text(her.open("back"))


def test_a_student_who_comes_again_under_another_id_is_named(her):
    her.set_up({"Ann Lee_1_assignsubmission_file/a.txt": "Leaves."})
    her.send(her.form("setup", "add-essays"), files={"Lee Ann.txt": "Buds."})
    assert notices(her) == ["A student may be here twice: Ann Lee (1) and Lee Ann."]


def points(form):
    rows = form.xpath(".//tr[.//*[@name='point-text'][text()]]")
    return [
        (text(row[0]).rstrip(" ↑"), row.xpath(".//*[@name='point-text']")[0].text) for row in rows
    ]


def test_a_point_moves_up_with_its_marks(her):
    her.set_up(CLASS, "They live in forest. (2 points)\nThey eat leaves. (1 point)")
    her.decide("Student C", 2, "covered")
    [form] = editors(her)
    her.send(form, up=form.xpath(".//button[@name='up']/@value")[0])
    assert points(editors(her)[0]) == [("1", "They eat leaves."), ("2", "They live in forest.")]
    chips = her.open(her.address_of("Student C")).xpath("//li//span[contains(@class, 'chip')]")
    assert text(chips[0]) == "Confirmed: covered"


def test_a_second_question_may_have_the_same_words(her):
    her.set_up(CLASS, "It is dry.", "Explain your answer.")
    her.send(her.form("setup", "add-question"), text="Explain your answer.", rubric="It is soft.")
    assert list(map(points, editors(her))) == [[("1", "It is dry.")], [("1", "It is soft.")]]


def test_saving_the_question_saves_a_typed_rubric(her):
    her.set_up(CLASS, "")
    her.send(editors(her)[0], text=FOOD, rubric="They eat leaves.")
    [form] = editors(her)
    assert (form.fields["text"], points(form)) == (FOOD, [("1", "They eat leaves.")])


def test_a_draft_does_not_bring_back_a_link_that_she_removed(her):
    def drafted():
        notes = "Insulin lowers blood glucose. Glucagon raises blood glucose."
        her.send(her.form("concepts", "add-notes"), files={"n.txt": notes})
        cells = her.open("concepts").xpath("//*[@name='link-subject']/text()")
        return [cell.lower() for cell in cells]

    her.set_up(CLASS)
    first, second = drafted()
    her.send(her.form("concepts", "concepts"), link__subject=["", second, "", "", ""])
    assert drafted() == [second] != [first]


def test_cancelling_stops_only_the_work_that_there_is():
    done = threading.Event()
    tasks = [Task("slow", "", lambda: None, print)]
    background = Background(lambda: tasks)
    background.cancel()
    tasks = [*tasks, Task("later", "", time.time, lambda _: (tasks.pop(), done.set()))]
    background.wake()
    assert done.wait(60) and background.is_stopped and not background.errors()
    background.close()


def test_the_gradebooks_column_can_be_changed(her):
    her.set_up(CLASS)
    book = "Student,ID,Quiz (7),Essay (8)\n    Points Possible,,5,20\n=A,41,,\n"
    her.send(her.form("back", "gradebook"), files={"g.csv": book})
    her.confirm("Student A")
    for column, mark in (("Quiz (7)", "5"), ("Essay (8)", "20")):
        her.send(her.form("back", "column"), column=column)
        assert her.download("gradebook").decode().splitlines()[2] == f"'=A,41,{mark}"


def test_search_takes_a_name_in_any_order_and_lists_names_first(her):
    her.set_up({"Ann Bay.txt": "Zoe Wood helped me.", "Zoe Wood.txt": "Leaves."})

    def found(wanted):
        return her.open(f"essays?find={wanted}").xpath("//tbody//th/a/text()")

    assert (found("Wood, Zoe"), found("wood")) == (["Zoe Wood"], ["Zoe Wood", "Ann Bay"])


@pytest.mark.parametrize(
    ("marks", "keys"),
    [
        ((10, 7, 4, 0), {"7": 7, "4": 4, "0": 0}),
        ((20, 15, 10, 0), {"1": 20, "2": 15, "3": 10, "0": 0}),
        ((2.5, 1, 0), {"1": 1, "0": 0}),
    ],
)
def test_a_digit_never_gives_another_small_mark(her, marks, keys):
    her.set_up(CLASS, "They eat leaves.")
    levels = "\n".join(f"{mark} | Level" for mark in marks)
    her.send(editors(her)[0], point__weight=[str(marks[0]), ""], point__levels=[levels, ""])
    buttons = her.open("mark").xpath("//button[starts-with(@value, 'mark:')][@data-key]")
    assert {b.get("data-key"): float(b.get("value")[5:]) for b in buttons} == keys


def test_a_finished_point_says_so(her):
    her.set_up({"a.txt": "They live in dry eucalypt forest."})
    her.decide("a", 1)
    assert "marked for the whole class" in text(her.open("points").get_element_by_id("finished"))


def test_the_example_has_no_warning_and_counts_what_its_essays_state(her):
    her.root += f"a/{her.workspace.add_example()}/"
    assert notices(her) == []
    rows = [[text(cell) for cell in row] for row in her.open("class").xpath("//tr")]
    assert ["land clearing threatens koala", "1", "0"] in rows
    titles, counts = next(rows[n : n + 2] for n, row in enumerate(rows) if "Misconception" in row)
    assert dict(zip(titles, counts, strict=True))["Stated"] == "1"


def test_the_labels_of_a_crowded_map_do_not_overlap():
    links = [("blood glucose", "is controlled by", f"the organ number {n}") for n in range(9)]
    links += [(f"the organ number {n}", "releases", f"hormone {n % 3}") for n in range(9)]
    drawing = drawn(tuple(links))
    # The size for each text: 7 pixels a letter across, and 16 down.
    texts = [(box.x, box.y, 7 * len(box.label)) for box in drawing.boxes]
    texts += [(a.x, a.y, 7 * len(link[1])) for a, link in zip(drawing.arrows, links, strict=True)]
    for n, (x, y, width) in enumerate(texts):
        assert all(abs(x - a) > (width + w) / 2 or abs(y - b) > 16 for a, b, w in texts[:n])


def late(her, table):
    her.send(her.form("setup", "add-essays"), files={"late.csv": table})


@pytest.mark.parametrize(
    "files",
    [
        {"t.csv": "Name,Question,Response\nAnn,1,Forest.\nAnn,2,Leaves."},
        {"Ann.txt": "1. Forest.\n\n2. Leaves."},
    ],
)
def test_numbered_answers_stay_with_their_questions(her, files):
    her.set_up(files, "In forest.", HOME)
    her.send(her.form("setup", "add-question"), text=FOOD, rubric="Leaves.")
    for place, number in ((0, "3"), (1, "1")):
        her.send(editors(her)[place], question_id=number)
    assert answers(her) == {(HOME, "Ann"): "Forest.", (FOOD, "Ann"): "Leaves."}


def test_the_answers_to_a_removed_question_go_to_no_other(quiz):
    late(quiz, "Name,question_id,Response\nBo,1,Sea.")
    quiz.send(editors(quiz)[0], remove="yes")
    assert answers(quiz) == {(FOOD, "Ann A"): "Leaves."}


def test_a_late_table_follows_a_correction_of_the_first(quiz):
    late(quiz, QUIZ + "B,Bo,b@example.org,Sea.,Buds.")
    form = quiz.form("setup", "columns")
    *student, first, second = (select.value for select in form.xpath(".//select"))
    quiz.send(form, role=[*student, second, first])
    assert answers(quiz)[HOME, "Bo B"] == "Buds."


def test_a_late_student_with_no_name_replaces_nobody(her):
    table = f"ID,Start time,Completion time,Email,{HOME}\n1,x,x,anonymous,"
    her.set_up({"t.csv": table + "Forest."}, "In forest.", HOME)
    late(her, table + "Sea.")
    assert sorted(answers(her).values()) == ["Forest.", "Sea."]


def test_a_late_student_is_marked_on_the_question_that_was_drawn_though_it_is_reworded(her):
    table = "Username,Question 1,Response 1\n"
    her.set_up({"t.csv": f"{table}ann,{HOME},In forest.\nbo,{FOOD},Leaves."}, "In forest.", HOME)
    her.send(her.form("setup", "add-question"), text=FOOD, rubric="Leaves.")
    her.send(editors(her)[1], text="Diet")
    late(her, f"{table}dan,{FOOD},Leaves.")
    rows = her.sheet("marks", "yes")
    assert [(row["grade"], row["out of"]) for row in rows] == [(1, 1)] * 3
