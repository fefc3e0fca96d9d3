from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from explorer.features.counting import count_terms
from explorer.features.numbering import Numbering
from explorer.features.settings import TokenSettings
from explorer.work import finish

ALIKE = [
    letter * length + ending
    for letter in ("a", "\0", "é")
    for length in (1, 7, 8, 14, 15, 16, 17)
    for ending in ("", "b", "\0")
]


@given(st.lists(st.lists(st.lists(st.sampled_from(ALIKE), max_size=6), min_size=1, max_size=4)))
def test_tokens_that_begin_alike_keep_their_own_numbers(blocks):
    numbering = Numbering()
    for lines in blocks * 2:
        numbers, lengths = numbering.of_lines("\n".join(map(" ".join, lines)).encode())
        names = [token.decode() for token in numbering.number_of]
        assert [names[number] for number in numbers] == [token for line in lines for token in line]
        assert lengths.tolist() == [*map(len, lines)]


def test_more_words_than_the_table_holds_are_counted_exactly():
    texts = [f"w{row} w{row // 2} w{row * 7919 % 150_000}" for row in range(150_000)]
    counts = finish(count_terms(texts, TokenSettings()))
    totals = dict(zip(counts.terms, counts.matrix.sum(axis=0).tolist(), strict=True))
    assert totals == Counter(" ".join(texts).split())
