"""Two markers: merging, disagreements, blind second marking and agreement."""

import io

import openpyxl
import pytest
from app_support import CLASS, text
from support import zipped

A, B, C, D = (f"Student {name}" for name in "ABCD")


@pytest.fixture
def colleague(her, teachers):
    """Opens her assignment as it is now."""
    return lambda address="copy": (
        teachers("his").called("Second marker").open_copy(her.copy(address))
    )


def disagreements(teacher):
    cards = teacher.open("back").xpath("//*[@id='disagreements']/div")
    return [
        [text(card[0]), *([text(cell) for cell in row] for row in card.xpath(".//tbody/tr"))]
        for card in cards
    ]


def settle(teacher, take):
    teacher.send(teacher.open("back").xpath("//*[@id='disagreements']//form")[0], take=take)


def test_his_marks_are_taken_where_she_has_none_and_kept_under_his_name(her, colleague):
    him = colleague()
    her.confirm(B)
    him.confirm(A)
    him.decide(B, 1, "covered")
    him.decide(B, 2)
    assert "new marks: 1, marked alike: 0, marked differently: 1." in her.merge(him)
    assert [(row["grade"], row["marker"]) for row in her.sheet("marks")[:2]] == [
        (3, "Second marker"),
        (1, "First marker"),
    ]
    assert disagreements(her) == [
        [
            B,
            ["1. They live in dry eucalypt forest.", "missing, 0", "covered, 2"],
            ["Total", "1", "3"],
        ]
    ]
    settle(her, "theirs")
    assert (her.marks()[B], disagreements(her)) == ("3", [])
    assert "nothing new" in her.merge(him)


def test_his_adjustment_is_never_added_to_her_points(her, colleague):
    him = colleague()
    her.decide(B, 1, "covered")
    her.decide(B, 2)
    him.confirm(B)
    him.total(B, "2")
    her.merge(him)
    assert (her.marks()[B], disagreements(her)[0][-1]) == ("3", ["Total", "3", "2"])
    settle(her, "theirs")
    assert her.marks()[B] == "2"


def test_different_totals_are_a_disagreement_however_they_were_reached(her, colleague):
    him = colleague()
    for teacher, total in ((her, "2"), (him, "1.5")):
        teacher.confirm(A)
        teacher.total(A, total)
    her.confirm(B)
    him.total(B, "2")
    her.total(C, "2")
    him.confirm(C)
    her.merge(him)
    assert [card[-1][1:] for card in disagreements(her)] == [["2", "1.5"], ["1", "2"], ["2", "0"]]
    settle(her, "mine")
    her.merge(him)
    assert (her.marks()[A], len(disagreements(her))) == ("2", 2)


def test_what_she_deleted_does_not_come_back_and_what_he_changed_is_taken(her, colleague):
    her.total(A, "1")
    her.comment(A, "First thought.")
    her.comment(B, "Goood.")
    him = colleague()
    him.total(C, "1")
    him.total(D, "1")
    her.merge(him)
    for name in (A, D):
        her.total(name, "")
    her.comment(A, "")
    him.total(C, "2")
    him.comment(B, "Good.")
    her.merge(him)
    assert [(row["grade"], row["comment"]) for row in her.sheet("marks")] == [
        (None, None),
        (None, "Good."),
        (2, None),
        (None, None),
    ]
    assert disagreements(her) == []


def test_he_cannot_change_her_mark_without_her_seeing_it(her, colleague):
    her.total(A, "1")
    him = colleague()
    him.total(A, "2")
    her.merge(him)
    assert (her.marks()[A], disagreements(her)) == ("1", [[A, ["Total", "1", "2"]]])


def test_two_comments_are_joined_once(her, colleague):
    him = colleague()
    her.comment(A, "Clear.")
    him.comment(A, "Short.")
    for one, other in ((her, him), (her, him), (him, her), (her, him)):
        one.merge(other)
    assert her.sheet("marks")[0]["comment"] == him.sheet("marks")[0]["comment"] == "Clear.\nShort."


def test_he_can_correct_or_delete_his_part_of_a_joined_comment(her, colleague):
    him = colleague()
    her.comment(A, "Clear.")
    him.comment(A, "Wrong student.")
    her.merge(him)
    for typed, expected in (("Short.", "Clear.\nShort."), ("", "Clear.")):
        him.comment(A, typed)
        her.merge(him)
        assert her.sheet("marks")[0]["comment"] == expected
    him.merge(her)
    assert him.sheet("marks")[0]["comment"] == "Clear."


@pytest.mark.parametrize(("take", "marks"), [("theirs", ("1", "2")), ("mine", ("2", "1"))])
def test_no_mark_is_lost_if_both_settle_in_the_same_way(her, colleague, take, marks):
    him = colleague()
    her.total(A, "2")
    him.total(A, "1")
    her.merge(him)
    him.merge(her)
    for teacher in (her, him):
        settle(teacher, take)
    assert "differently: 1" in str(her.merge(him))
    him.merge(her)
    assert (her.marks()[A], him.marks()[A]) == marks


def test_nothing_lands_on_another_class_with_the_same_ids(her, teachers):
    him = teachers("his").set_up(
        {"c.zip": zipped({name: f"Other words {n}." for n, name in enumerate(CLASS)})}
    )
    him.comment(A, "See me.")
    assert "another class" in her.merge(him, status=400)
    assert her.sheet("marks")[0]["comment"] is None


def test_no_verdict_lands_on_a_point_that_was_rewritten(her, colleague):
    him = colleague()
    him.confirm(A)
    him.total(A, "2")
    her.send(
        her.form("setup", "edit"),
        point__text=["They live in caves.", "They eat eucalypt leaves", ""],
    )
    assert "key point is not the same here: 1" in her.merge(him)
    assert [row["point"] for row in her.sheet("key points")] == ["They eat eucalypt leaves"]
    assert her.marks()[A] == "2"


def test_a_blind_sample_has_none_of_her_marks_and_gives_the_agreement(her, colleague):
    for name, total in zip((A, B, C, D), "3210", strict=True):
        her.total(name, total)
    her.comment(A, "Her secret.")
    assert b"Her secret" not in her.get("sample?students=4").data
    small = her.get("sample?students=2").data
    assert sum(f"Student {letter}".encode() in small for letter in "ABCD") == 2
    him = colleague("sample?students=4")
    assert not any(mark.isdigit() for mark in him.marks().values()) and "Student 1" in him.marks()
    him.send(him.form("essays", "names"), names="show")
    for name, total in zip((A, B, C, D), "1200", strict=True):
        him.total(name, total)
    her.merge(him)
    settle(her, "theirs")  # the report still has what she gave at first
    [row] = her.open("agreement").xpath("//tbody/tr")
    # The squared differences have the mean 5/4. By chance: 5/4 + 11/16 + (3/4)^2 = 5/2.
    assert list(map(text, row)) == [
        "Total",
        "4",
        "50%",
        "75%",
        "0.5",
        "Second marker, by 0.75",
        f"{A}, {C}",
    ]
    sheet = openpyxl.load_workbook(io.BytesIO(her.get("agreement?download=yes").data)).active
    assert dict(zip(*sheet.values, strict=True))["kappa"] == 0.5


def test_the_command_gives_a_row_for_each_pair_and_criterion(cli, write):
    one = write("one.csv", "essay_id,point_id,mark\na,1,0\nb,1,2\nc,1,4\na,2,1\nb,2,1")
    two = write(
        "two.csv", "Marks\n\nEssay ID;Criterion;Mark\nc;1;4\nb;1;2\na;1;3\na;2;1\nb;2;1\nz;2;0"
    )
    columns = "criterion essays exact adjacent kappa mean_difference stricter discuss".split()
    assert [[row[c] for c in columns] for row in cli("agreement", one, two).rows] == [
        ["1", "3", "0.667", "0.667", str(round(1 - 3 / (8 / 3 + 2 / 3 + 1), 3)), "-1", "one", "a"],
        ["2", "2", "1", "1", "", "0", "", ""],
    ]
    rows = cli("agreement", one, two, write("three.csv", one.read_text())).rows
    assert [(r["first"], r["second"]) for r in rows[::2]] == [
        ("one", "two"),
        ("one", "three"),
        ("two", "three"),
    ]
    assert "two tables" in cli("agreement", one).error
    assert "same essay ids" in cli("agreement", one, write("g.csv", "id,grade\nq,1")).error


def test_the_command_counts_no_suggestion_as_a_markers(cli, write, her):
    her.decide(A, 1)
    table = write("hers.xlsx", her.download("key points", "yes"))
    [row] = cli("agreement", table, write("his.csv", "id,point,mark\n41,1,2\n42,1,2\n41,2,0")).rows
    assert (row["criterion"], row["essays"]) == ("1", "1")
