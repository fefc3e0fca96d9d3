from decimal import ROUND_HALF_UP, Decimal

from explorer.wording import brief, number, percent, proportion


def test_a_half_rounds_up_as_it_does_by_hand():
    for texts in (16, 80, 400, 2000):
        for right in range(1, texts):
            by_hand = (Decimal(right) / texts).quantize(Decimal("0.001"), ROUND_HALF_UP)
            assert proportion(right / texts) == number(right / texts) == str(by_hand)
            assert percent(right / texts) == f"{by_hand:.1%}"
    assert (number(-0.0625), brief(0.125, 2)) == ("−0.063", "0.13")
