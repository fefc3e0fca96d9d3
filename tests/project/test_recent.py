from explorer.project import preferences


def test_recent_files_are_newest_first_and_survive_a_damaged_list(own_folder, tmp_path):
    (own_folder / "recent.json").write_text("{")
    for name in "aba":
        preferences.remember_files([tmp_path / name])
    assert preferences.recent() == [(tmp_path / "a",), (tmp_path / "b",)]
