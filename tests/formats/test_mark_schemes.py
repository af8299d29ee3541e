"""Mark schemes and grids in the forms that exam boards use. All of them are model-written."""

from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import docx, run_of

from lsa_index import Question, read_rubric, score_essays
from lsa_index.formats.rubric.text import rubric_from_text
from lsa_index.formats.rubric.wordings import spelled_out
from lsa_index.language.words import get_language

ENGLISH = get_language()


def read(text, question="Explain."):
    return rubric_from_text(text, ENGLISH, question)


def wordings(rubric):
    return [list(spelled_out(point, ENGLISH)) for point in rubric.points if point.is_claim]


def levels(rubric):
    return [(point.text.partition(":")[0], point.weight, point.steps) for point in rubric.points]


@pytest.mark.parametrize(
    ("scheme", "expected"),
    [
        ("ions move (1)\nallow ions flow\nthey carry charge (1)", [["ions move", "ions flow"], ["they carry charge"]]),
        ("ions move (1)\nAccept ions flow; ions drift", [["ions move", "ions flow", "ions drift"]]),
        ("ions move (1) allow ions flow\nsalt melts (1)", [["ions move", "ions flow"], ["salt melts"]]),
        ("ions move; accept ions flow (1 mark)", [["ions move", "ions flow"]]),
        ("the enzyme is denatured (1 mark)\nAccept destroyed for denatured", [["the enzyme is denatured", "the enzyme is destroyed"]]),
        ("roots grow (1)\nleaves wilt (1)\nallow 'shoots' for 'roots'", [["roots grow", "shoots grow"], ["leaves wilt"]]),
        ("thin / narrow walls (1 mark)", [["thin walls", "narrow walls"]]),
        ("it moves faster/quicker (1 mark)", [["it moves faster", "it moves quicker"]]),
        ("many folds or large area (1 mark)", [["many folds", "large area"]]),
        ("energy is not made or lost (1 mark)", [["energy is not made or lost"]]),
        ("in the (small) intestine (1 mark)", [["in the (small) intestine", "in the intestine"]]),
        ("it falls at 5 km/hour (1 mark)", [["it falls at 5 km/hour"]]),
        ("density = mass / volume (1)\nAccept: 54 / 2.7\n20 g (1)", [["density = mass / volume", "54 / 2.7"], ["20 g"]]),
        ("ions move (owtte) (1)\nignore electrons\nallow converse\nsalt melts ORA (1)", [["ions move"], ["salt melts"]]),
        ("18 J (1)\nallow ecf from step 1", [["18 J"]]),
        ("walls are thin / one cell thick (1 mark)", [["walls are thin", "walls are one cell thick"]]),
        ("Correct answers will recognize that tin is soft.", [["tin is soft."]]),
        ("Tin is soft.\nExamples of correct answers:\n- It bends easily.", [["Tin is soft.", "It bends easily."]]),
        ("Repeat the test. One result may be chance. (1 mark)", [["Repeat the test. One result may be chance.", "Repeat the test."]]),
    ],
)  # fmt: skip
def test_a_schemes_shorthand_is_spelled_out(scheme, expected):
    assert wordings(read(scheme)) == expected


def test_guidance_inside_a_list_belongs_to_its_choice_and_keeps_the_cap():
    rubric = read(
        "any two from: (2)\n• it is light\nallow low density\n• it is cheap\nignore cost of fuel\n"
        "• it does not rust\nreject does not burn\n• it is strong"
    )
    light, cheap, rust, strong, wrong = rubric.points
    assert (rubric.total, light.wordings) == (2, ("it is light", "low density"))
    assert (cheap.refused, rust.refused, strong.weight) == ((), ("does not burn",), 1)
    assert (wrong.kind, wrong.text) == ("misconception", "does not burn")


@pytest.mark.parametrize(
    ("scheme", "remark"),
    [
        ("Heat the flask.\nAllow the mixture to cool.", "was read as a key point"),
        ("ions move (1)\nallow ions flow only if molten", "has a condition"),
        ("ions move (1)\nsalt melts (1)\nSee the diagram on the next page.", "has no weight"),
        ("Length (1 mark)", "was read as a skill"),
        ("Tin is soft. Correct answers must use complete sentences.", "is not checked"),
    ],
)
def test_a_doubtful_line_is_named(scheme, remark):
    assert remark in " ".join(read(scheme).remarks)


@pytest.mark.parametrize(
    ("scheme", "question", "weights"),
    [
        ("It is light (1)\nIt is cheap (1)\nIt is strong (1)\n[max 2]", "Why?", [1, 1, 1]),
        ("- It is light.\n- It is cheap.\n- It is strong.", "Why? (2 marks)", [1, 1, 1]),
        ("It is light. It is cheap. It is strong. It is new.", "Why? [2 marks]", [0.5] * 4),
    ],
)
def test_a_total_never_passes_its_stated_maximum(scheme, question, weights):
    rubric = read(scheme, question)
    assert (rubric.total, [point.weight for point in rubric.points]) == (2, weights)


@pytest.mark.parametrize(
    ("scheme", "weights", "total"),
    [
        ("Why does ice float? (2 marks)\nit is less dense (1)\nit has gaps (1)", [1, 1], 2),
        ("Describe ice. [2 marks]\nit is less dense (1)\nit has gaps (1)", [1, 1], 2),
        ("Describe ice. (2 marks)\nExplain melting. (3 marks)", [2, 3], 5),
        ("Level 2: Links are made. 3–4\nLevel 1: Facts are named. 1–2", [4], 4),
        ("3x = 12 M1\nx = 4 A1\nB2 for 36 cm²\nSC1 for 9", [1, 1, 2], 4),
        ("vitamin B1\nvitamin B2", [1, 1], 2),
        ("it is light (1)\nit is cheap (1)\nit is new (1)\n2 max", [1, 1, 1], 2),
        ("it is light;\nit is cheap;\nit is new;\nAward [1] for each, up to [2 max]", [1, 1, 1], 2),
        ("1 it is light ;\n2 it is cheap ; R free\n3 it is new ;\n4 AVP ;\n[max 2]", [1, 1, 1, 0], 2),
        ("Name gases (1 mark each, max 2)\n- argon\n- neon\n- radon", [1, 1, 1], 2),
        ("An answer that refers to two of the following points:\n• argon (1)\n• neon (1)\n• radon (1)\n(2)", [1, 1, 1], 2),
        ("2 points are earned for the value 0.25 mol.\n1 point for naming the acid", [2, 1], 3),
        ("2 marks for each of the following:\n- argon\n- neon", [2, 2], 4),
        ("Ice floats. (1½ marks)\nIt melts. (1/2 mark)", [1.5, 0.5], 2),
        ("Eis schwimmt. (2 BE)\nEs schmilzt. (1 BE)\nNicht akzeptieren: Es sinkt.", [2, 1, 0], 3),
    ],
)  # fmt: skip
def test_marks_and_limits_are_read_where_the_boards_put_them(scheme, weights, total):
    rubric = read(scheme)
    assert ([point.weight for point in rubric.points], rubric.total) == (weights, total)


def test_typed_levels_are_one_skill_with_the_marks_of_each_band():
    rubric = read(
        "Level 2 (3–4 marks): The steps are linked.\nLevel 1 (1-2 marks): Some steps are named.\n"
        "0 marks: Nothing is relevant.\nIndicative content\n- Heat the flask."
    )
    [point] = rubric.points
    assert (point.kind, point.weight, point.steps) == ("skill", 4, [0, 1, 2, 3, 4])
    assert "Heat the flask" in rubric.left_out[-1].text


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("Level,Habitat,Diet\nGood (4),In dry forest,Gum leaves\nPoor (0-1),At sea,Fish", [("Habitat", 4, [0, 1, 4]), ("Diet", 4, [0, 1, 4])]),
        ("Level,Marks,Descriptor\n2,4-6,Clear argument\n1,1-3,Some points\n0,0,Nothing", [("The answer", 6, [0, 1, 2, 3, 4, 5, 6])]),
        ("Criterion,Marks\nDiet,max 2\nSubtotal,2\nHabitat,M1\nOverall total,3", [("Diet", 2, [0, 1, 2]), ("Habitat", 1, [0, 1])]),
        (",,Poor,Good\n,Weight,0-1,2-3\nDiet,6,Fish,Gum leaves", [("Diet", 6, [0, 1, 2, 4, 5, 6])]),
        ("Criterion,Good (3),Poor (0)\nDiet (20%):,Gum leaves,Fish\nHabitat (80%):,Dry forest,Sea\nTotal (100%),,", [("Diet", 20, [0, 20]), ("Habitat", 80, [0, 80])]),
    ],
)  # fmt: skip
def test_a_grid_may_have_other_shapes(write, rows, expected):
    assert levels(read_rubric(write("r.csv", rows))) == expected


def test_each_criterion_may_have_a_table_of_its_own(write):
    def table(title, *rows):
        cells = ("".join(f"<w:tc><w:p>{run_of(c)}</w:p></w:tc>" for c in row) for row in rows)
        return (
            f"<w:p>{run_of(title)}</w:p><w:tbl><w:tr>{'</w:tr><w:tr>'.join(cells)}</w:tr></w:tbl>"
        )

    body = table("Diet (2 marks)", ["0", "2"], ["Nothing", "Gum leaves"])
    body += table(
        "Habitat", ["Level", "Descriptor"], ["5", "Dry forest"], ["3", "Trees"], ["0", "None"]
    )
    rubric = read_rubric(write("r.docx", docx(body)))
    assert levels(rubric) == [("Diet", 2, [0, 2]), ("Habitat", 5, [0, 3, 5])]
    assert wordings(rubric) == [["Gum leaves"], ["Dry forest"]]


def test_a_ruled_grid_in_a_pdf_is_read_as_a_table(write):
    rows = [["Criterion", "Good 3 marks", "Poor 0 marks"], ["Diet", "Gum leaves", "Fish"]]
    drawn = "".join(
        f"{50 + 150 * x} {700 - 40 * y} 150 40 re S BT /F 11 Tf {55 + 150 * x} {715 - 40 * y} Td ({cell}) Tj ET\n"
        for y, row in enumerate(rows)
        for x, cell in enumerate(row)
    )
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    pdf = (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        f"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources{font}/Contents 4 0 R>>endobj\n"
        f"4 0 obj<</Length {len(drawn)}>>stream\n{drawn}\nendstream endobj\ntrailer<</Root 1 0 R>>"
    )
    rubric = read_rubric(write("r.pdf", pdf.encode()))
    assert (levels(rubric), wordings(rubric)) == ([("Diet", 3, [0, 3])], [["Gum leaves"]])


def test_a_boards_table_has_its_guidance_in_a_column(write):
    rows = (
        'Question,Answers,Extra information,Mark\n1.1,"ions move\nsalt melts",do not accept salt burns,"1\n1"\n'
        "1.2,it conducts,allow it carries current,1\n"
    )
    rubric = read_rubric(write("r.csv", rows))
    assert wordings(rubric) == [
        ["ions move"],
        ["salt melts"],
        ["it conducts", "it carries current"],
    ]
    assert (rubric.total, rubric.points[1].refused) == (3, ("salt burns",))


def test_a_table_of_questions_may_have_examples(cli, write):
    rows = 'question,reference,correct_examples,incorrect_examples\nWhy?,Tin is soft.,It bends.,"Tin is grey.\nTin melts."'
    [row] = cli("rubric", "--questions", write("q.csv", rows)).rows
    assert ("It bends." in row["wordings"], "Tin melts." in row["refused"]) == (True, True)


PARTS = ["ions move", "(1)", "Accept", "reject:", "or", "/", "4.9", "Level 1", "any one of:", "-", "\n", "\n", "Total 1"]  # fmt: skip


@given(st.lists(st.sampled_from(PARTS), max_size=14).map(" ".join))
def test_any_scheme_gives_points_that_can_be_looked_for_and_marked(text):
    for point in read(text).points:
        assert all(0 <= step <= round(point.weight, 4) for step in point.steps)
        assert len(spelled_out(point, ENGLISH)) >= bool(point.looked_for and point.text)


def test_the_order_of_a_tables_columns_does_not_matter(write):
    rows = [("Criterion", "Marks", "Accept"), ("They sleep 20 hours a day.", "1", "")]
    for order in permutations(range(3)):
        text = "\n".join(",".join(row[n] for n in order) for row in rows)
        [point] = read_rubric(write("r.csv", text)).points
        assert (list(point.looked_for), point.weight) == (["They sleep 20 hours a day."], 1)


def test_two_points_on_one_line_keep_their_own_marks():
    points = read("Ions move. (2 points) Salt melts. (1 point)").points
    assert [(p.text, p.weight) for p in points] == [("Ions move.", 2), ("Salt melts.", 1)]


def test_a_pasted_grid_is_a_grid_also_with_letters_for_levels():
    rows = "Thesis\tClear and arguable\tGeneral\tNone\nAnalysis\tWeighs causes\tNarrates\tNone"
    for header in ("Good (2)\tFair (1)\tPoor (0)", "A\tB\tC"):
        rubric = Question("Why?", reference=f"Criteria\t{header}\n{rows}").rubric(ENGLISH)
        assert levels(rubric) == [("Thesis", 2, [0, 1, 2]), ("Analysis", 2, [0, 1, 2])]


def test_notes_that_run_together_in_the_column_of_guidance_stay_apart(write):
    rows = "1,it is denatured,do not accept killed allow it changes shape,1\n2,it is thin,,1"
    rubric = read_rubric(write("r.csv", f"Question,Answers,Extra information,Mark\n{rows}"))
    assert rubric.points[0].refused == ("killed",)
    assert wordings(rubric)[0] == ["it is denatured", "it changes shape"]
    assert any("questions 1, 2 were all read" in remark for remark in rubric.remarks)


def test_a_unit_in_brackets_lets_no_other_unit_pass():
    answers = {"right": "12.5 m/s", "wrong": "12.5 km/h", "bare": "12.5"}
    results = score_essays(answers, Question("How fast?", reference="12.5 (m/s) (1 mark)"))
    assert [result.marks for result in results] == [1, 0, 1]


@pytest.mark.parametrize("to", ["-", "\u2011", " – ", "—", "−", " to ", " "])
def test_a_band_of_marks_may_have_any_dash_or_none(write, to):
    grid = f"Criteria\tGood (3{to}4)\tWeak (1{to}2)\nAnalysis\tWeighs causes\tOnly narrates"
    [point] = read_rubric(write("grid.tsv", grid)).points
    assert (point.weight, list(map(str, point.levels))) == (4, ["Good (3-4)", "Weak (1-2)"])
