import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ENCODER, ESSAYS, GRADES, QUESTIONS, essays_of, needs_encoder

from lsa_index import Assignment, Essay, Question, index_paragraphs, score_essays
from lsa_index.marking.scoring.agreement import quadratic_kappa, spearman

PARTIAL = "They live in dry eucalypt forest. The leaves give little energy."
OFF_TOPIC = "Our football team won the final on Saturday. Everybody celebrated with pizza."


@pytest.fixture(scope="module", params=["alone", "in a class"])
def score(request, essays, question):
    fitted = Assignment.fit(essays if request.param == "in a class" else essays[:1], question)
    return lambda text: fitted.score([Essay.from_text("late", text)])[0]


def test_a_worked_example():
    reference = "Wombats dig burrows (3 points)\nQuokkas smile (1 point)\nEmus run (4 points)"
    fitted = Assignment.fit([], Question("Describe them.", reference=reference))
    [result] = fitted.score(essays_of("Hello.\n\nIt rains. Wombats dig burrows. Quokkas smile."))
    assert (result.score, result.from_verdicts, result.from_likeness) == (4 / 8, 4 / 8, 0)
    assert [(p.point_id, p.verdict, p.mark) for p in result.points] == [
        ("1", "covered", 3),
        ("2", "covered", 1),
        ("3", "missing", 0),
    ]
    assert (result.points[0].paragraph, result.points[0].start, result.points[0].end) == (2, 10, 30)
    assert result.covered[0].sentence == "Wombats dig burrows."


def test_the_model_answer_scores_one_and_nothing_scores_zero(score, question):
    assert (score(question.reference).score, score(question.reference).flags) == (1, ())
    assert (score("").score, score("").flags) == (0, ("empty",))
    assert (score(OFF_TOPIC).score, score(OFF_TOPIC).flags) == (0, ("off-topic",))


def test_covered_points_have_their_evidence_and_the_rest_are_missing(score):
    result = score("Hello.\n\nThey are grey. They eat eucalypt leaves.")
    assert [str(evidence) for evidence in result.covered] == [
        "They eat eucalypt leaves. [¶2: They eat eucalypt leaves.]"
    ]
    assert len(result.missing) == 4


@pytest.mark.parametrize(
    "extra",
    [
        f" {PARTIAL}" * 3,
        f"\n\n{PARTIAL}",
        " Do koalas live in the jungle?" * 2,
        " Explain where koalas live, and why.",
        f" {OFF_TOPIC}",
    ],
)
def test_repeating_and_padding_gain_nothing(score, extra):
    assert score(PARTIAL + extra).score == score(PARTIAL).score


def test_misspellings_count_but_other_real_words_do_not(score):
    assert (
        score("They live in dry eucalipt forrest. The leaves give litle enrgy.").score
        == score(PARTIAL).score
    )
    assert score("They eat eucalypt loaves.").score < score("They eat eucalypt leaves.").score


def test_an_ontologys_synonyms_are_the_same_concept(space, question):
    texts = essays_of(
        "Land clearing and bushfires threaten them.", "Deforestation and wildfires threaten them."
    )
    plain, synonymous = score_essays(texts, question, space)
    assert plain.score == synonymous.score > score_essays(texts, question)[1].score


def test_a_class_of_poor_answers_scores_low(question):
    poor = essays_of(
        *(
            f"Koalas are {word} animals that people love, and they are cute."
            for word in "soft nice grey small furry slow calm".split()
        )
    )
    assert max(result.score for result in score_essays(poor, question)) < 0.15


@pytest.mark.parametrize(
    ("reference", "ontology", "said"),
    [
        (1, 0, "the reference and"),
        (0, 1, "the ontology and"),
        (1, 1, "reference, the ontology"),
        (0, 0, "rough guide"),
    ],
)
def test_it_works_with_or_without_a_reference_and_an_ontology(
    essays, question, space, reference, ontology, said, caplog
):
    caplog.set_level("INFO")
    results = score_essays(
        essays,
        replace(question, reference=question.reference * reference),
        space if ontology else None,
    )
    assert results[0].score > results[4].score > results[8].score
    assert all(0 <= result.score <= 1 for result in results)
    assert (results[0].relation_score is not None) == ontology
    assert said in caplog.text


def test_the_papers_score_is_the_mean_relation_score(essays, question, space):
    paper = space.rebuilt("paper")
    [result] = score_essays(essays[:1], question, paper)
    expected = np.mean(
        [hit.relation_score for hit in index_paragraphs(essays[:1], paper, question)]
    )
    assert result.score == result.relation_score == pytest.approx(expected, abs=1e-5)


def test_a_one_word_answer_can_be_a_stop_word():
    no, yes = score_essays(essays_of("No.", "Yes."), Question("Is it wet?", reference="No."))
    assert (no.score, yes.score) == (1, 0)


WORDS = "leaves forest energy koalas dry clearing sleep Australia bushfires eucalypt land threaten eastern".split()


@pytest.mark.parametrize(
    ("text", "flag"),
    [
        (" ".join(WORDS), "keyword-list"),
        (", ".join(WORDS), "keyword-list"),
        (" and the ".join(WORDS), "keyword-list"),
        (
            " ".join(
                f"{w} {small}"
                for w, small in zip(
                    WORDS, "of the is in a to with and of is the a in".split(), strict=True
                )
            ),
            "keyword-list",
        ),
        ("Explain where koalas live, and why. " * 3, "restates-question"),
        ("They do not eat eucalypt leaves.", "contradiction"),
        ("They don’t eat eucalypt leaves.", "contradiction"),
        ("They never eat eucalypt leaves.", "contradiction"),
        ("They eat no eucalypt leaves.", "contradiction"),
        ("It is false that they eat eucalypt leaves.", "contradiction"),
        ("Neither land clearing nor bushfires threaten them.", "contradiction"),
        ("Koalas live in the jungle.", "contradiction"),
        ("It is a myth that they eat eucalypt leaves.", "contradiction"),
        (
            "It is about dry forest and leaves and energy and sleep and land clearing and "
            "bushfires and Australia.",
            "keyword-list",
        ),
    ],
)
def test_flags_are_raised(score, text, flag):
    assert flag in score(text).flags


@pytest.mark.parametrize(
    "text",
    [
        "They eat eucalypt leaves, not bamboo.",
        "They not only eat eucalypt leaves but sleep in the trees.",
        "They do not eat bamboo but they eat eucalypt leaves.",
        "They eat nothing but eucalypt leaves.",
        "Koalas never live in the jungle.",
        "They do not hunt and eat eucalypt leaves.",
        "It is too wet for koalas to live in the jungle.",
        "If it burns, they eat no eucalypt leaves.",
        "Some say koalas live in the jungle, but this is wrong.",
    ],
)
def test_honest_negations_are_left_alone(score, text):
    assert score(text).flags == ()


def test_echoing_a_yes_or_no_question_does_not_cover_its_denial(score):
    assert score("The question is whether koalas live in the jungle.").covered == ()
    assert len(score("Koalas do not live in the jungle.").covered) == 1


@pytest.mark.parametrize(
    ("denial", "counts"),
    [
        ("No, koalas live elsewhere.", True),
        ("Koalas are pictured in the jungle, but they do not live there.", True),
        ("People think koalas live in the jungle, but they don't.", True),
        ("The koala is a marsupial, not a bear.", False),
        ("Koalas do not drink much.", False),
        ("Not only koalas live in trees.", False),
    ],
)
def test_a_denial_is_covered_only_by_a_negation_of_the_same_thing(score, denial, counts):
    result = score(f"{denial} They live in dry forest, far from the jungle.")
    assert ("Koalas do not live in the jungle." in {e.point for e in result.covered}) == counts


def test_a_relation_needs_both_its_classes_but_for_the_questions_subject(space):
    texts = essays_of("It lives in eucalypt forest.", "A jungle is a wet forest.")
    first, second = (
        {evidence.point for evidence in result.covered}
        for result in score_essays(texts, "Do koalas live in the jungle?", space)
    )
    assert first == {"livesIn(Koala, EucalyptForest)", "livesIn(Animal, Habitat)"}
    assert second == {"is_a(Rainforest, Forest)"}


def test_near_duplicates_name_each_other_and_no_one_else(essays, question):
    flagged = {
        r.essay_id: flag
        for r in score_essays(essays, question)
        for flag in r.flags
        if "duplicate" in flag
    }
    assert flagged == {"essay-02": "near-duplicate:essay-12", "essay-12": "near-duplicate:essay-02"}


def test_the_order_of_essays_changes_nothing(essays, question, space):
    grades = {essay.essay_id: float(n % 4) for n, essay in enumerate(essays[:7])}
    shuffled = score_essays(random.Random(1).sample(essays, 12), question, space, grades=grades)
    assert sorted(shuffled, key=lambda r: r.essay_id) == score_essays(
        essays, question, space, grades=grades
    )


@given(
    st.lists(
        st.text(max_size=30) | st.lists(st.sampled_from([*WORDS, "not", ".", "the"])).map(" ".join),
        min_size=1,
        max_size=7,
    )
)
def test_any_class_gets_scores_from_zero_to_one(texts):
    for reference in ("Koalas eat leaves. They do not sleep.", ""):
        results = score_essays(
            essays_of(*texts), Question("What do koalas eat?", reference=reference)
        )
        assert all(0 <= result.score <= 1 for result in results)


def test_a_late_essay_gets_the_saved_scale(cli, write):
    first = cli(
        "score", ESSAYS, "--questions", QUESTIONS, "--grades", GRADES, "--save", "kept"
    ).rows
    assert cli("score", ESSAYS, "--assignment", "kept").rows == first
    [late] = cli(
        "score", write("late.txt", (ESSAYS / "essay-03.txt").read_bytes()), "--assignment", "kept"
    ).rows
    assert (late["score"], late["grade"]) == (first[2]["score"], first[2]["grade"])
    assert late["flags"] == "near-duplicate:essay-03"


def test_grades_are_kept_as_given_and_predicted_on_their_scale(cli):
    done = cli("score", ESSAYS, "--questions", QUESTIONS, "--grades", GRADES)
    rows = {row["essay_id"]: row for row in done.rows}
    assert (rows["essay-04"]["grade"], rows["essay-04"]["graded_by"]) == ("3", "teacher")
    low, grade, high = (
        int(rows["essay-12"][name]) for name in ("grade_low", "grade", "grade_high")
    )
    assert 0 <= low <= grade <= high <= 10
    assert abs(grade - 8) <= 1  # it is nearly essay-02
    assert {name for name, row in rows.items() if row["mark_next"]} == {
        n for n, r in rows.items() if r["graded_by"] == "model"
    }
    assert "cross-validated" in done.err


def test_grades_that_cannot_be_predicted_get_a_warning(essays, question, caplog):
    score_essays(
        essays,
        question,
        grades={
            e.essay_id: g for e, g in zip(essays, [1, 9, 2, 8, 1, 3, 9, 2, 1, 8, 9, 0], strict=True)
        },
    )
    assert "too weak" in caplog.text


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("essay-01,5\nnobody,3", "unknown essays: nobody"),
        ("essay-01,5\nessay-02,B+", "row 3 (essay-02: 'B+')"),
        ("essay-01,5\nessay-01,4", "row 3 (essay-01)"),
    ],
)
def test_bad_grades_are_named(cli, write, rows, cause):
    grades = write("g.csv", f"essay_id,grade\n{rows}")
    assert cause in cli("score", ESSAYS, "--questions", QUESTIONS, "--grades", grades).error


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("essay-01,5\nessay-02,4", "essay-01, essay-02, are too few"),
        ("\n".join(f"essay-0{n},5" for n in range(1, 7)), "are all 5"),
    ],
)
def test_grades_that_are_too_few_to_learn_from_still_stand(cli, write, rows, cause):
    grades = write("g.csv", f"essay_id,grade\n{rows}")
    done = cli("score", ESSAYS, "--questions", QUESTIONS, "--grades", grades)
    assert (done.rows[0]["grade"], done.rows[0]["graded_by"]) == ("5", "teacher")
    assert cause in done.err


def test_an_essay_whose_question_is_missing_is_named(cli, write):
    table = write("e.csv", "essay_id,question_id,text\na,habitat,Forest.\nb,diet,Leaves.")
    assert "'diet' (essays b)" in cli("score", table, "--questions", QUESTIONS).error


def test_agreement_equals_other_implementations():
    from scipy.stats import spearmanr

    ours, theirs = np.array([0.0, 1, 1, 2, 2, 0]), np.array([0.0, 1, 2, 2, 1, 1])
    assert spearman(ours, theirs) == pytest.approx(spearmanr(ours, theirs).statistic)
    by_chance = np.mean(np.subtract.outer(ours, theirs) ** 2)
    assert quadratic_kappa(ours, theirs) == pytest.approx(1 - (3 / 6) / by_chance)


def test_evaluate_sets_word_count_beside_the_score(cli, write):
    scores = write("s.csv", "essay_id,score,words\na,0.1,30\nb,0.2,20\nc,0.3,10")
    rows = cli("evaluate", scores, "--grades", write("g.csv", "id,mark\na,1\nb,2\nc,3")).rows
    assert [(r["measure"], r["spearman"], r["kappa"]) for r in rows] == [
        ("score", "1", ""),
        ("words", "-1", ""),
    ]


@needs_encoder
def test_an_encoder_credits_a_paraphrase():
    question = Question("Why?", reference="The animal is asleep for most of the day.")
    texts = essays_of("This creature naps nearly all the time.")
    assert (
        score_essays(texts, question, encoder=ENCODER)[0].score
        > score_essays(texts, question)[0].score + 0.2
    )


def test_denying_every_point_scores_under_an_honest_part_answer(score):
    denied = "They do not live in dry eucalypt forest in eastern Australia. They do not eat eucalypt leaves. Land clearing and bushfires do not threaten them."
    assert score(denied).score < score(PARTIAL).score


def test_a_resubmission_does_not_keep_the_old_grade(essays, question):
    fitted = Assignment.fit(
        essays,
        question,
        grades={"essay-01": 10, "essay-02": 8, "essay-04": 3, "essay-05": 1, "essay-06": 7},
    )
    [again] = fitted.score([Essay.from_text("essay-05", question.reference)])
    assert (again.graded_by, again.flags) == ("model", ("changed-since-graded",))
    assert again.grade >= 8


def test_essays_far_under_all_the_graded_ones_are_not_passed_quietly(essays, question):
    fitted = Assignment.fit(
        essays,
        question,
        grades={"essay-01": 10, "essay-02": 8, "essay-06": 8, "essay-10": 6, "essay-12": 7},
    )
    empty, stray = fitted.score(essays_of("", OFF_TOPIC))
    assert (empty.grade, stray.grade_low) == (0, 0)
    assert "below-graded" in stray.flags


def test_a_scale_may_run_from_best_to_worst(essays, question):
    grades = {
        "essay-01": 1,
        "essay-02": 2,
        "essay-04": 4,
        "essay-05": 5,
        "essay-06": 2,
        "essay-09": 6,
    }
    results = score_essays(essays, question, grades=grades)
    assert results[11].grade <= 2 < 4 <= results[6].grade


def test_grades_may_go_by_name_and_a_likely_slip_is_named(essays, question, caplog):
    named = [replace(essay, name=f"Student {n}") for n, essay in enumerate(essays)]
    results = score_essays(
        named, question, grades={f"Student {n}": grade for n, grade in enumerate([10, 88, 7, 3, 1])}
    )
    assert results[1].grade == 88
    assert "essay-02, 88" in caplog.text


def test_essays_in_another_language_get_a_hint(caplog):
    score_essays(
        essays_of("Der Koala lebt in den Wäldern, und er frisst die Blätter, die dort wachsen."),
        "Wo lebt der Koala?",
    )
    assert "--language de" in caplog.text


def test_a_relation_needs_the_whole_names_of_its_classes(essays, question, space):
    fitted = Assignment.fit(essays, question.text, space)
    forest, leaves = fitted.score(
        essays_of("They live in eucalypt forest.", "They eat gum leaves.")
    )
    assert "eats(Koala, EucalyptLeaf)" in forest.missing
    assert "eats(Koala, EucalyptLeaf)" in [evidence.point for evidence in leaves.covered]


ODD = {
    "off the topic": OFF_TOPIC * 3,
    "a list": " ".join(WORDS * 2),
    "the model answer": (ESSAYS.parent / "koala-answer.txt").read_text(encoding="utf-8"),
    "all the others": "\n\n".join(path.read_text() for path in sorted(ESSAYS.iterdir())),
    "a copy": (ESSAYS / "essay-01.txt").read_text() + " That is all.",
}


@pytest.mark.parametrize("kind", ODD)
@pytest.mark.parametrize("size", [6, 12])
def test_one_odd_submission_hardly_moves_the_others(essays, question, kind, size):
    before = score_essays(essays[:size], question)
    after = score_essays([*essays[:size], Essay.from_text("odd", ODD[kind])], question)
    assert max(abs(a.score - b.score) for a, b in zip(after, before, strict=False)) <= 0.05


def test_a_score_is_the_sum_of_its_two_parts(essays, question):
    results = score_essays(essays, question)
    for result in results:
        assert result.from_verdicts + result.from_likeness == pytest.approx(result.score)
        assert (result.from_verdicts > 0) == bool(result.covered)
        assert result.from_likeness >= 0
    assert any(result.from_likeness for result in results)
