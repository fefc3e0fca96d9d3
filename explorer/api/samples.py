"""The bundled samples, for Python callers."""

from explorer.errors import Refusal
from explorer.experiment import samples


def sample(name: str = samples.DEFAULT) -> tuple[list[str], list[str] | list[list[str]]]:
    """Its texts, and each text's label or, if texts can have several, a list of them."""
    if name not in samples.NAMES:
        raise Refusal(f"There is no sample {name!r}. Choose one of: {', '.join(samples.NAMES)}.")
    corpus, _ = samples.Sample.named(name).load()
    labels = [list(names or ()) for names in corpus.labels]
    if corpus.multi_label:
        return list(corpus.texts), labels
    return list(corpus.texts), ["".join(names) for names in labels]
