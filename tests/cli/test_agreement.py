import json

import pytest

from explorer.cli import main
from explorer.corpus.annotations import unsettled_rows
from explorer.experiment.experiment import Experiment
from explorer.experiment.settings import Settings
from explorer.project import storing
from explorer.project.loading import LoadRequest, load
from explorer.project.project import Project
from explorer.work import finish
from tests.making import corpus_of


@pytest.fixture
def files(tmp_path):
    yours = corpus_of(["a fine film", "a dull film", "so long", "so good"], [*"pnnp"])
    project = storing.ProjectFile(Project(Experiment(yours, Settings())))
    finish(storing.save(project, tmp_path / "mine.sgdx"))
    rows = "so good,P\nso long,P\na dull film,N\na fine film,P\nonly theirs,N\n"
    (tmp_path / "theirs.csv").write_text(f"text,label\n{rows}")
    return [str(tmp_path / name) for name in ("mine.sgdx", "theirs.csv")]


def test_a_project_and_a_table_are_compared_and_merged(files, tmp_path, capsys):
    out = tmp_path / "out.csv"
    assert main(["agree", *files, "--json", "--out", str(out)]) == 0
    assert json.loads(capsys.readouterr().out) == {"texts": 4, "agreement": 0.75, "kappa": 0.5}
    merged = finish(load(LoadRequest([out]))).experiment.corpus
    assert merged.labels == (("p",), ("n",), None, ("p",), ("n",))
    assert unsettled_rows(merged) == [2]
    assert main(["agree", *files]) == 0 and "kappa: 0.500" in capsys.readouterr().out


def test_the_output_never_replaces_an_input(files, tmp_path):
    before = (tmp_path / "theirs.csv").read_bytes()
    assert main(["agree", *files, "--out", files[1]]) == 1
    assert (tmp_path / "theirs.csv").read_bytes() == before
