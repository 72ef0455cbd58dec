from skillglue.suggest import cache


def test_other_rules_for_words_do_not_recall_old_rankings(tmp_path, file, monkeypatch):
    monkeypatch.setattr(cache, "_CODE", file("suggest/tags.py", "").parent)
    rules = file("index/fulltext/spelling.py", "1")
    first = cache.open_rankings(tmp_path, "evidence").path
    rules.write_text("2")
    assert cache.open_rankings(tmp_path, "evidence").path != first


def test_other_weights_do_not_recall_old_rankings(tmp_path, file, monkeypatch):
    weights = file("code/weights/tags.json", "[1]")
    monkeypatch.setattr(cache, "_CODE", weights.parents[1])
    first = cache.open_rankings(tmp_path, "evidence").path
    assert cache.open_rankings(tmp_path, "evidence").path == first
    weights.write_text("[2]")
    assert cache.open_rankings(tmp_path, "evidence").path != first
