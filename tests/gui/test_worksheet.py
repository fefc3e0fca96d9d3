import pytest

from explorer.errors import Refusal
from explorer.gui.worksheet import write_worksheet
from tests.gui.driver import text_of_pdf
from tests.making import random_corpus, snapshots


@pytest.mark.parametrize("notation", [None, "summed", "theta"])
def test_the_key_starts_a_page_of_its_own(themed, tmp_path, notation):
    (snapshot,) = snapshots(random_corpus(3), [9], batch_size=4, penalty="l1")
    write_worksheet(snapshot, tmp_path / "step.pdf", notation)
    text = text_of_pdf(tmp_path / "step.pdf")
    pages = [" ".join(page.split()) for page in text.split("\f")[:-1]]
    assert pages[0].startswith("Step 9 by hand") and pages[-1].startswith("Answer key")
    assert {None: "λ = ", "summed": "α = ", "theta": "Θ before"}[notation] in pages[0]
    assert all("Update the weight" in part for part in (" ".join(pages[:-1]), pages[-1]))


def test_there_is_none_before_the_first_step(qapp, tmp_path):
    (snapshot,) = snapshots(random_corpus(), [0])
    with pytest.raises(Refusal, match="Take a step"):
        write_worksheet(snapshot, tmp_path / "step.pdf", None)
    assert not list(tmp_path.iterdir())
