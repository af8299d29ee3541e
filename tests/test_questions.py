import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsa_index.base.tables import ReadOptions
from lsa_index.questions.key_points import key_points
from lsa_index.questions.parse import parse_question
from lsa_index.questions.read import read_reference
from lsa_index.text.language import get_language


@pytest.mark.parametrize(
    ("code", "question", "expected"),
    [
        ("en", "Do koalas live in the jungle?", ["live_in(koala, jungle)"]),
        ("en", "What is a stack?", ["define(stack)"]),
        ("en", "Is a koala a marsupial?", ["is_a(koala, marsupial)"]),
        ("en", "Compare stacks and queues.", ["compare(stack, queue)"]),
        ("en", "What is the difference between a river and a canal?", ["compare(river, canal)"]),
        ("en", "How do frogs and toads differ?", ["compare(frog, toad)"]),
        ("en", "Name and explain the phases of mitosis.", ["has(mitosis, phase)"]),
        ("en", "How does the liver store sugar?", ["store(liver, sugar)"]),
        ("en", "What is a joey? What do koalas eat?", ["define(joey)", "eat(koala)"]),
        ("en", "hasHabitat(Koala, Dry Forest)", ["hasHabitat(Koala, Dry Forest)"]),
        ("en", "Why?", []),
        ("de", "Leben Koalas im Dschungel?", ["leben_in(koala, dschungel)"]),
        ("de", "Was ist der Unterschied zwischen TCP und UDP?", ["compare(tcp, udp)"]),
        ("it", "I koala vivono nella giungla?", ["about(koala, vivono, giungla)"]),
    ],
)
def test_questions_are_read_as_relations(code, question, expected):
    assert list(map(str, parse_question(question, get_language(code)))) == expected


@given(
    st.lists(
        st.sampled_from(
            "what is the difference between and koala do live in of , ? compare 2 to different differ ( )".split()
        )
    )
)
def test_any_run_of_words_parses_to_relations_with_arguments(words):
    for relation in parse_question(" ".join(words), get_language()):
        assert relation.arguments
        assert all(relation.arguments)


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        ("Koalas climb. They sleep.", [("Koalas climb.", 1), ("They sleep.", 1)]),
        ("Model answer:\n- koalas climb\n- they sleep", [("koalas climb", 1), ("they sleep", 1)]),
        (
            "1. Climbs. High. (2 points)\n2) Sleeps [0,5 marks]",
            [("Climbs. High.", 2), ("Sleeps", 0.5)],
        ),
        ("3 pts: Climbs\nSleeps - 2 marks", [("Climbs", 3), ("Sleeps", 2)]),
        (
            "Homework 3\nThey climb. (2 marks)\nSleep\nThey nap [3]\nTotal: 5 marks",
            [("They climb.", 2), ("They nap", 3)],
        ),
        (
            "Key point\nMarks\nThey climb\n3\nThey nap\n1\nTotal\n4",
            [("They climb", 3), ("They nap", 1)],
        ),
        (
            "Q1. What do they do? (6 marks)\na) They climb. 2 marks\nDo not accept: they fly.",
            [("They climb.", 2)],
        ),
        (
            "Koala homework\nThey climb.\n## At night\nThey eat.",
            [("They climb.", 1), ("They eat.", 1)],
        ),
        ("Climbs [2]\nSleeps [1]", [("Climbs", 2), ("Sleeps", 1)]),
        (
            "A push takes O(1)\nA search takes O(2)",
            [("A push takes O(1)", 1), ("A search takes O(2)", 1)],
        ),
        (
            "Koalas live in the dry forests of\nthe east.",
            [("Koalas live in the dry forests of the east.", 1)],
        ),
    ],
)
def test_key_points_are_sentences_or_weighted_lines(reference, expected):
    assert [
        (point.text, point.weight)
        for point in key_points(reference, get_language(), "What do they do?")
    ] == expected


def test_a_rubric_may_be_a_table(write):
    reference = read_reference(
        write("r.csv", "Criterion;Points\nClimbs;2,5\nSleeps;1\nTotal;3,5\n"), ReadOptions()
    )
    assert [(p.text, p.weight) for p in key_points(reference, get_language())] == [
        ("Climbs", 2.5),
        ("Sleeps", 1),
    ]
