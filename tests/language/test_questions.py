import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsa_index.language.questions import parse_question
from lsa_index.language.words import get_language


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
