"""How many of some texts have each of the user's tags."""

from collections import Counter

from explorer.arrays import Indices
from explorer.corpus.annotations import TAGS, tags_in
from explorer.corpus.corpus import Corpus

UNTAGGED = "(no tag)"


def count_tags(corpus: Corpus, rows: Indices) -> list[tuple[str, int]]:
    """The most frequent tag first, and the texts without one last. Empty if none has a tag."""
    if (cells := corpus.columns.get(TAGS)) is None:
        return []
    tagged = [tags for row in rows.tolist() if cells[row] and (tags := tags_in(cells[row]))]
    counts = Counter(tag for tags in tagged for tag in tags)
    ranked = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
    untagged = len(rows) - len(tagged)
    return [*ranked, (UNTAGGED, untagged)] if ranked and untagged else ranked
