"""The trace file: NumPy's npz, which is a zip of arrays. It never holds a pickle."""

import json
import zipfile
import zlib
from pathlib import Path
from tokenize import TokenError
from typing import Any, Literal

import numpy as np
from pydantic import Field
from scipy.sparse import csr_array

from explorer.errors import Refusal
from explorer.files import replacing
from explorer.options import Options
from explorer.tracing.recording import Recording, TraceLoss, TracePenalty, Weights, steps_between

SUFFIX = ".sgdtrace"
_MOST_BYTES = 1_000_000_000
_DAMAGE = (
    zipfile.BadZipFile, zlib.error, EOFError, ValueError, LookupError, TypeError, MemoryError,
    NotImplementedError, RuntimeError, OverflowError, SyntaxError, TokenError,
)  # fmt: skip


class _About(Options):
    format: Literal["sgd-explorer trace"] = "sgd-explorer trace"
    version: int = 1
    classes: list[str] = Field(min_length=2)
    features: list[str] | None
    texts: list[str] | None
    loss: TraceLoss
    penalty: TracePenalty
    strength: float = Field(ge=0)
    has_bias: bool
    single_precision: bool


def is_trace(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def save(recording: Recording, path: Path) -> None:
    if not is_trace(path):
        raise Refusal(f"{path.name} was not written. Give it a name that ends in {SUFFIX}.")
    kept = {step.number - 1: step.before for step in recording.steps}
    kept |= {step.number: step.after for step in recording.steps}
    described = _About.model_fields.keys() - {"format", "version"}
    about = _About.model_construct(**{name: getattr(recording, name) for name in described})
    arrays: dict[str, Any] = {
        "about": np.frombuffer(json.dumps(dict(about)).encode(), np.uint8),
        "values": recording.matrix.data,
        "columns": recording.matrix.indices,
        "row_starts": recording.matrix.indptr,
        "labels": recording.labels,
        "batch_rows": np.concatenate(recording.batches),
        "batch_sizes": [len(batch) for batch in recording.batches],
        "rates": recording.rates,
        "kept_steps": [*kept],
        "weights": [weights for weights, _ in kept.values()],
        "biases": [bias for _, bias in kept.values()],
    }
    with replacing(path) as temporary, temporary.open("wb") as file:
        np.savez(file, **arrays)


def load(path: Path) -> Recording:
    try:
        with path.open("rb") as file:
            if sum(member.file_size for member in zipfile.ZipFile(file).infolist()) > _MOST_BYTES:
                raise Refusal(f"{path.name} is larger than the limit of 1,000 MB for a trace.")
            file.seek(0)
            return _recording(np.load(file, allow_pickle=False), path.name)
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}. Check its name.") from None
    except Refusal:
        raise
    except (*_DAMAGE, OSError):
        raise Refusal(
            f"{path.name} is not a trace, or it is damaged. Write it again with trace.save."
        ) from None


def _recording(arrays: Any, name: str) -> Recording:
    described = json.loads(arrays["about"].tobytes())
    if described["version"] != 1:
        raise Refusal(f"{name} was written by a newer version of SGD Explorer. Update the app.")
    about = _About.model_validate(described)
    labels, rows, sizes, numbers = (
        arrays[part].astype(np.intp, casting="safe")
        for part in ("labels", "batch_rows", "batch_sizes", "kept_steps")
    )
    values, rates, biases = (
        arrays[part].astype(np.float64, casting="safe") for part in ("values", "rates", "biases")
    )
    weights = arrays["weights"]
    (texts,), (_, features, columns) = labels.shape, weights.shape
    matrix = csr_array((values, arrays["columns"], arrays["row_starts"]), (texts, features))
    matrix.check_format()
    kept = {int(n): Weights(*pair) for n, *pair in zip(numbers, weights, biases, strict=True)}
    hangs_together = (
        weights.dtype in (np.float32, np.float64)
        and all(np.isfinite(part).all() for part in (values, rates, weights, biases))
        and features * columns > 0
        and np.diff(matrix.indptr).min() >= 0
        and biases.shape == (len(weights), columns)
        and len(about.classes) == max(2, columns) == len(set(about.classes))
        and 0 <= labels.min() <= labels.max() < len(about.classes)
        and 0 <= rows.min() <= rows.max() < texts
        and sizes.min() > 0
        and rows.shape == (sizes.sum(),)
        and rates.shape == sizes.shape == (len(sizes),)
        and rates.min() > 0
        and {0, 1} <= kept.keys()
        and 0 <= min(kept) <= max(kept) <= len(sizes)
        and (about.features is None or len(about.features) == features)
        and (about.texts is None or len(about.texts) == texts)
    )
    if not hangs_together:
        raise ValueError
    return Recording(
        matrix=matrix,
        labels=labels,
        batches=np.split(rows, sizes.cumsum()[:-1]),
        rates=rates,
        steps=steps_between(kept),
        **about.model_dump(exclude={"format", "version"}),
    )
