"""The starter notebook, filled in, in a real kernel."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import explorer
from explorer.bundled import RESOURCES
from explorer.tracing import storage

UPDATE = (
    "for_w, for_b = gradient(w, b, X[i], y[i]); "
    "w = w - learning_rate * (for_w + 2 * strength * w); b = b - learning_rate * "
)


@pytest.mark.filterwarnings("ignore:Proactor event loop")  # From the kernel's client, on Windows.
@pytest.mark.parametrize(
    ("bias_gradient", "verdict"),
    [("for_b", "Every step is right (2,000"), ("(for_b + 2 * strength * b)", "(bias-penalised)")],
)
def test_a_filled_in_notebook_is_checked(tmp_path, monkeypatch, bias_gradient, verdict):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.setenv("PYTHONPATH", str(Path(explorer.__file__).parents[1]))
    answers = [
        "return 1 / (1 + np.exp(-z))",
        "return -(y * np.log(p) + (1 - y) * np.log(1 - p))",
        "return (sigmoid(x @ w + b) - y) * x, sigmoid(x @ w + b) - y",
        UPDATE + bias_gradient,
    ]
    notebook = nbformat.read(RESOURCES / "starter.ipynb", as_version=4)
    nbformat.validate(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell in code:
        cell.source = re.sub("raise NotImplementedError.*", lambda _: answers.pop(0), cell.source)
    assert not answers
    NotebookClient(notebook, timeout=120).execute(cwd=str(tmp_path))
    assert verdict in code[-2].outputs[0].data["text/html"]
    assert len(storage.load(tmp_path / "my-sgd.sgdtrace").batches) == 2000
