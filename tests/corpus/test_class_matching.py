import pytest

from explorer.corpus.class_matching import ClassSets, guesses


@pytest.mark.parametrize(
    ("known", "test", "expected"),
    [
        ("negative positive", "neg pos", {"neg": "negative", "pos": "positive"}),
        ("Bad Good", "0 1", {"0": "Bad", "1": "Good"}),
        ("0 1", "neg pos", {"neg": "0", "pos": "1"}),
        ("negative neutral positive", "ne pos", {"pos": "positive"}),
        ("politics sport tech", "poltics sports", {"poltics": "politics", "sports": "sport"}),
        ("10 20 30", "1 2 3", {}),
        ("cat dog", "0 1", {}),
        ("art sport", "sport sports", {}),
    ],
)
def test_guesses(known, test, expected):
    assert guesses(ClassSets(tuple(known.split()), tuple(test.split()))) == expected
