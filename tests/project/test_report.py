import base64
import io
import json
from dataclasses import replace

import pytest
from PIL import Image

from explorer.errors import Refusal
from explorer.project import storing
from explorer.project.project import Project, changed_since, made_since
from explorer.project.report import ReportItem
from explorer.work import finish


def picture(size=(40, 30), kind="PNG", cut=None):
    file = io.BytesIO()
    Image.new("RGB", size, "red").save(file, kind)
    return base64.b64encode(file.getvalue()[:cut]).decode()


FIGURE = ReportItem(title="Map", caption="Mine", settings="seed = 1", picture=picture())
TABLE = ReportItem(title="Scores", cells=(("class", "F1"), ("a", "0.5")))


def test_items_are_work_and_come_back_from_the_file(tmp_path):
    project = Project(report=(FIGURE, TABLE))
    assert made_since(project, Project()) == ["your report"]
    assert made_since(Project(), project) == []
    for other in ((TABLE, FIGURE), (FIGURE,), (FIGURE.with_caption("New"), TABLE)):
        assert changed_since(replace(project, report=other), project) == ["your report"]
    finish(storing.save(storing.ProjectFile(project), tmp_path / "p.sgdx"))
    assert finish(storing.load(tmp_path / "p.sgdx")).project.report == project.report


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ({}, "either a picture or cells"),
        ({"picture": "map.png"}, "not a complete PNG"),
        ({"picture": base64.b64encode(b"<svg></svg>").decode()}, "not a complete PNG"),
        ({"picture": picture(kind="JPEG")}, "not a complete PNG"),
        ({"picture": picture(cut=50)}, "not a complete PNG"),
        ({"picture": picture((4001, 1))}, "4,000 pixels"),
        ({"picture": "A" * 7_000_000}, "5 MB"),
        ({"cells": [["a", "b"], ["c"]]}, "one cell per heading"),
        ({"cells": [["a"]] * 1002}, "1,000 rows"),
        ({"cells": [["a" * 2001]]}, "2,000 characters"),
    ],
)
def test_a_bad_item_is_refused(tmp_path, content, reason):
    path = tmp_path / "p.sgdx"
    finish(storing.save(storing.ProjectFile(Project()), path))
    stored = json.loads(path.read_text()) | {"report": [{"title": "Map", **content}]}
    path.write_text(json.dumps(stored))
    with pytest.raises(Refusal, match=reason) as refusal:
        finish(storing.load(path))
    assert len(str(refusal.value)) < 400
