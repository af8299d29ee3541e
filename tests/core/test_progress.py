from lsa_index.core import progress


def test_progress_is_a_share_of_a_known_total_or_else_a_count(caplog, monkeypatch):
    monkeypatch.setattr(progress, "REPORT_SECONDS", -1)
    caplog.set_level(progress.PROGRESS, "lsa_index")
    assert list(progress.counted("ab", "working", total=4, done=2)) == ["a", "b"]
    assert list(progress.counted("a", "reading")) == ["a"]
    assert caplog.messages == ["working: 75%", "working: 100%", "reading: 1"]
