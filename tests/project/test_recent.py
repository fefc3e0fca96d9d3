from explorer.project import recent


def test_recent_files_are_newest_first_and_survive_a_damaged_list(own_folder, tmp_path):
    (own_folder / "recent.json").write_text("{")
    for name in "aba":
        recent.remember([tmp_path / name])
    assert recent.recent() == [(tmp_path / "a",), (tmp_path / "b",)]
