"""The judge by meaning, and the code that runs models. These tests run real, small models."""

import json
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ENCODER, ENTAILMENT, ESSAYS, QUESTIONS, essays_of, needs_encoder, needs_meaning

from lsa_index import Assignment, Correction, InputError, Question, score_essays
from lsa_index.core.models import batches, cache, encoder, entailment, files

# One process at a time holds the models.
pytestmark = pytest.mark.xdist_group("models")


def judged(reference, *texts, **options):
    question = Question("Explain.", reference=reference)
    return score_essays(
        essays_of(*texts), question, judge="meaning", entailment=ENTAILMENT, **options
    )


@given(
    st.lists(st.text("ab", min_size=1, max_size=30), min_size=1, max_size=60), st.integers(8, 40)
)
def test_windows_are_short_enough_and_lose_nothing(words, most):
    text = " ".join(f"{word}{n}" for n, word in enumerate(words))
    parts = batches.windows(text, most, len)
    assert max(map(len, parts)) <= most
    assert text.startswith(parts[0]) and text.endswith(parts[-1])
    assert sum(len(part.replace(" ", "")) for part in parts) >= len(text.replace(" ", ""))


@given(st.lists(st.integers(0, 600)))
def test_a_batch_has_a_bounded_number_of_tokens(sizes):
    groups = list(batches.batches(sizes, int, "working"))
    assert sorted(size for group in groups for size in group) == sorted(sizes)
    assert all(max(group) * len(group) <= batches.BATCH_TOKENS for group in groups)


def test_progress_says_how_long_is_left(caplog):
    caplog.set_level(1, "lsa_index")
    list(batches.batches([2000] * 4, int, "working"))
    assert caplog.messages[0] == "working: 25%, about 0 s left"


def lengths(asked):
    def work(texts):
        asked.extend(texts)
        yield texts, np.array([[len(text)] for text in texts])

    return work


def test_the_cache_keeps_results_by_text_and_model_but_no_text(cli):
    asked = []
    cache.cached("one", ["secret", "b"], lengths(asked))
    assert np.ravel(cache.cached("one", ["cc", "secret", "cc"], lengths(asked))).tolist() == [
        2,
        6,
        2,
    ]
    cache.cached("two", ["b"], lengths(asked))
    assert asked == ["secret", "b", "cc", "b"]
    assert b"secret" not in cache.cache_file().read_bytes()
    assert str(cache.cache_file()) in cli("cache").out
    assert cli("cache", "--clear").out.endswith("empty\n")


def test_a_damaged_cache_only_gives_a_warning(caplog):
    cache.cache_file().write_bytes(b"not a database" * 99)
    assert cache.cached("one", ["abc"], lengths([]))[0] == 3
    assert "cache --clear" in caplog.text


def test_a_missing_extra_is_named(cli, monkeypatch):
    monkeypatch.setattr("lsa_index.core.models.files.find_spec", lambda name: None)
    entailment.get_entailment.cache_clear()
    done = cli("score", ESSAYS, "--questions", QUESTIONS, "--judge", "meaning")
    assert 'pip install ".[judge]"' in done.error


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--judge", "oracle"), "choose from words, meaning"),
        (("--entailment", "a/b"), "add --judge meaning"),
        (("--encoder", "./nowhere"), "no such folder"),
        (("--encoder", "."), "it has no model.safetensors or model.onnx"),
        (("--encoder", "nobody/nothing"), "check the name and the network"),
    ],
)
def test_a_bad_choice_of_judge_or_model_gets_one_line(cli, monkeypatch, options, cause):
    def no_network(name):
        raise OSError

    monkeypatch.setattr("huggingface_hub.model_info", no_network)
    assert cause in cli("score", ESSAYS, "--questions", QUESTIONS, *options).error


def test_the_size_and_licence_are_named_before_a_download(monkeypatch, caplog, tmp_path):
    names = [SimpleNamespace(rfilename=n) for n in ("onnx/model.onnx", "onnx/big.onnx", "a.json")]
    info = SimpleNamespace(siblings=names, card_data={"license": "mit"})

    def download(name, allow_patterns=(), dry_run=False):
        assert dry_run or "3 MB, licence mit" in caplog.text
        sizes = [SimpleNamespace(file_size=1.5 * 2**20) for _ in allow_patterns]
        return sizes if dry_run else str(tmp_path)

    monkeypatch.setattr("huggingface_hub.model_info", lambda name: info)
    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    assert files.model_files("some/model", files.ONNX, "encoder", "").folder == tmp_path


@needs_meaning
def test_meaning_finds_a_paraphrase_that_words_miss():
    point, text = "The animal is asleep for most of the day.", "The creature spends nearly all its time sleeping."  # fmt: skip
    [by_words] = score_essays(essays_of(text), Question("Explain.", reference=point))
    [by_meaning] = judged(point, text)
    assert (by_words.points[0].verdict, by_meaning.points[0].verdict) == ("missing", "covered")
    assert by_meaning.points[0].evidence == text


@needs_meaning
def test_meaning_refuses_an_error_that_the_rules_miss_and_leaves_other_subjects_alone():
    point = "The ship reached the harbour safely during the storm."
    wrong = "The ship sank outside the harbour during the storm."
    results = judged(point, wrong, "My aunt bakes lemon cakes.", "banana")
    assert [r.points[0].verdict for r in results] == ["contradicted", "missing", "missing"]


@needs_meaning
def test_a_misconception_is_found_by_meaning():
    reference = "The axis is tilted.\nMisconception: Summer is hot because the Earth is closer to the Sun."  # fmt: skip
    wrong = "Our planet moves nearer to the Sun, and that is why summers are hot."
    assert ["misconception" in r.flags for r in judged(reference, wrong, "The axis is tilted.")] == [True, False]  # fmt: skip


@needs_meaning
def test_her_corrections_teach_this_judge_too():
    texts = [f"{start} lunar attraction." for start in ("It is", "It's", "That is", "This is")]
    given = [Correction(f"e{n}", "1", "covered") for n in range(3)]
    point = "Gravity pulls the ocean into a bulge."
    assert not judged(point, *texts)[3].covered
    assert judged(point, *texts, verdicts=given)[3].covered


@needs_meaning
def test_a_language_that_the_model_does_not_know_goes_without_it(caplog):
    question = Question("Explica.", reference="El calor aumenta la presión.")
    options = {"judge": "meaning", "language": "es", "encoder": ENCODER}
    [result] = score_essays(essays_of("El calor no aumenta la presión."), question, **options)
    assert result.points[0].verdict == "contradicted"
    assert "does not know 'es'" in caplog.text


@pytest.fixture
def sent(monkeypatch):
    """The prompts that go through the model."""
    sent = []
    judge = entailment.Entailment._answered
    monkeypatch.setattr(
        entailment.Entailment, "_answered", lambda self, new: sent.extend(new) or judge(self, new)
    )
    return sent


@needs_meaning
def test_only_what_is_new_goes_through_the_models(essays, question, sent):
    options = {"judge": "meaning", "entailment": ENTAILMENT}
    first = score_essays(essays[:3], question, **options)
    assert 0 < len(sent) < 3 * 5 * 2
    before = set(sent)
    sent.clear()
    assert (score_essays(essays[:3], question, **options), sent) == (first, [])
    reference = question.reference.replace("They eat", "They chew")
    score_essays(essays[:3], Question(question.text, reference=reference), **options)
    assert any("They chew eucalypt leaves." in prompt for prompt in sent)
    assert not set(sent) & before


@needs_meaning
def test_the_end_of_a_very_long_sentence_is_read(sent):
    long = "and then we talked for a while " * 150
    judged("The door is red.", f"{long} and the entrance was painted red")
    assert any("entrance was painted red" in prompt for prompt in sent)
    assert max(map(entailment.get_entailment(ENTAILMENT).count, sent)) <= 512
    for name in (ENCODER, encoder.ENGLISH):
        one, other = encoder.get_encoder(name).vectors([long + "cat " * 99, long + "tax " * 99])
        assert one @ other < 0.999  # cut short, the two would be equal


@needs_meaning
def test_a_model_of_the_wrong_kind_is_refused():
    with pytest.raises(InputError, match="not a Flan-T5 model"):
        entailment.Entailment(encoder.ENGLISH)
    with pytest.raises(InputError, match="not a sentence encoder"):
        encoder.Encoder(ENTAILMENT)


@pytest.fixture
def folder(tmp_path):
    source = files.model_files(encoder.ENGLISH, files.TORCH, "meaning", "").folder
    return shutil.copytree(source, tmp_path / "model")


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@needs_meaning
def test_a_model_in_a_folder_gets_its_own_pooling_and_prefix(folder):
    import transformers

    edit(folder / "1_Pooling/config.json", pooling_mode_cls_token=True, pooling_mode_mean_tokens=False)  # fmt: skip
    edit(folder / "config_sentence_transformers.json", prompts={"query": "find: "})
    tokens = transformers.AutoTokenizer.from_pretrained(folder)("find: a cat", return_tensors="pt")
    first = transformers.AutoModel.from_pretrained(folder)(**tokens)[0][0, 0].detach().numpy()
    [ours] = encoder.Encoder(str(folder)).vectors(["a cat"], as_query=True)
    assert ours == pytest.approx(first / np.linalg.norm(first), abs=1e-4)


@needs_meaning
def test_a_saved_assignment_warns_when_its_model_has_changed(folder, essays, question, caplog):
    fitted = Assignment.fit(essays[:2], question, encoder=str(folder))
    fitted.save(folder.parent / "kept")
    assert Assignment.load(folder.parent / "kept").score(essays[:3]) == fitted.score(essays[:3])
    assert "has changed" not in caplog.text
    edit(folder / "sentence_bert_config.json", max_seq_length=99)
    encoder.get_encoder.cache_clear()
    Assignment.load(folder.parent / "kept")
    assert "a model has changed" in caplog.text


@needs_meaning
@needs_encoder
def test_the_onnx_form_gives_the_same_vectors_also_from_a_folder(tmp_path):
    source = files.model_files(ENCODER, files.ONNX, "encoder", "")
    for path in (source.weights, source.folder / "tokenizer.json"):
        shutil.copy(path, tmp_path)
    texts = ["A koala sleeps.", ""]
    expected = encoder.get_encoder(encoder.ENGLISH).vectors(texts)
    assert encoder.Encoder(str(tmp_path)).vectors(texts) == pytest.approx(expected, abs=1e-4)


WATCHED = """
import os, sys

def watch(event, details):
    is_quiet = os.environ.get("ORT_DISABLE_TELEMETRY") == os.environ.get("HF_HUB_DISABLE_TELEMETRY") == "1"
    early = event == "import" and details[0] in ("onnxruntime", "huggingface_hub") and not is_quiet
    if early or event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        print(event, details[:2], file=sys.stderr, flush=True)
        os._exit(9)

sys.addaudithook(watch)
from lsa_index.cli.main import run
status = run(sys.argv[1:])
print("torch" in sys.modules or "ctranslate2" in sys.modules)
sys.exit(status)
"""


@needs_meaning
@needs_encoder
@pytest.mark.parametrize("name", [ENCODER, encoder.ENGLISH])
def test_with_the_models_cached_a_run_opens_no_connection_and_a_rerun_loads_none(name, tmp_path):
    encoder.get_encoder(name), entailment.get_entailment(ENTAILMENT)
    command = [sys.executable, "-c", WATCHED, "score", ESSAYS / "essay-02.txt", "--questions", QUESTIONS]  # fmt: skip
    command += ["--judge", "meaning", "--encoder", name, "--entailment", ENTAILMENT, "-o", tmp_path / "s.csv"]  # fmt: skip
    plain = {key: value for key, value in os.environ.items() if "TELEMETRY" not in key}
    runs = [subprocess.run(command, capture_output=True, text=True, env=plain) for _ in range(2)]
    assert [(run.returncode, run.stdout) for run in runs] == [(0, "True\n"), (0, "False\n")], runs
