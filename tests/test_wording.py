from decimal import ROUND_HALF_UP, Decimal

from explorer.cli import main
from explorer.wording import brief, number, percent, proportion


def test_a_half_rounds_up_as_it_does_by_hand():
    for texts in (16, 80, 400, 2000):
        for right in range(1, texts):
            by_hand = (Decimal(right) / texts).quantize(Decimal("0.001"), ROUND_HALF_UP)
            assert proportion(right / texts) == number(right / texts) == str(by_hand)
            assert percent(right / texts) == f"{by_hand:.1%}"
    assert (number(-0.0625), brief(0.125, 2)) == ("−0.063", "0.13")


def test_train_rounds_the_baseline_as_it_rounds_the_accuracy(tmp_path, capsys):
    lines = [f"text number{n},{'a' if n < 13 else 'b'}" for n in range(16)]
    (path := tmp_path / "texts.csv").write_text("\n".join(["text,label", *lines]))
    options = ["--learner", "baseline", "--validation-share", "0", "--metric", "accuracy"]
    assert not main(["train", str(path), *options])
    assert capsys.readouterr().out.count("81.3%") == 2
