from analogfe import progress


def test_a_log_gets_lines_only_from_a_loop_that_asks_for_them(capsys, monkeypatch):
    monkeypatch.setattr(progress, "_LOG_EVERY_S", 0)
    assert list(progress.track("ab", "Quiet", 2)) == list(progress.track("ab", "Work", 2, logged=True)) == ["a", "b"]
    assert capsys.readouterr().err == "Work\nWork: 1 of 2 done\nWork: 2 of 2 done\n"
