"""Reading the app's own JSON files. Each names its format and version, and is checked in full."""

import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from explorer import limits
from explorer.errors import Refusal
from explorer.options import first_fault

Schema = TypeVar("Schema", bound=BaseModel)
Migration = Callable[[dict[str, Any]], None]
"""Changes a file's content in place. It leaves what is damaged for the schema to name."""

_TOO_DEEP = f"its JSON is nested too deeply, past the limit of {limits.NESTING} levels"


def heading(kind: str, version: int) -> dict[str, Any]:
    return {"format": f"sgd-explorer {kind}", "version": version}


def looks_like(path: Path, kind: str) -> bool:
    """Whether a file begins as one of that kind does, whatever its name."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            start = b"".join(file.read(200).split())
    except OSError:
        return False
    return f'{{"format":"sgd-explorer{kind}"'.encode() in start[:40]


def read_document(
    path: Path, kind: str, schema: type[Schema], migrations: Sequence[Migration] = ()
) -> Schema:
    """The first of `migrations` turns format 1 into format 2, the next 2 into 3, and so on."""
    try:
        if path.stat().st_size > limits.DOCUMENT_BYTES:
            raise damaged(path, f"it exceeds the limit of {limits.DOCUMENT_BYTES // 10**6:,} MB")
        content = json.loads(_within_limits(path, kind))
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}. Check its name.") from None
    except RecursionError:
        raise damaged(path, _TOO_DEEP) from None
    except ValueError as error:
        raise damaged(path, f"it is cut short or is not JSON ({error})") from None
    return checked(content, path, kind, schema, migrations)


def checked(
    content: Any, path: Path, kind: str, schema: type[Schema], migrations: Sequence[Migration]
) -> Schema:
    """From parsed JSON, which it changes."""
    version = len(migrations) + 1
    if not isinstance(content, dict) or content.pop("format", None) != f"sgd-explorer {kind}":
        raise Refusal(f"{path.name} is not an SGD Explorer {kind} file. Choose one that is.")
    found = content.pop("version", None)
    if isinstance(found, int) and found > version:
        raise Refusal(
            f"{path.name} is from a newer SGD Explorer. It has format {found}, and this version "
            f"reads formats up to {version}. Upgrade the app to open it. The file was left as it "
            "is."
        )
    if type(found) is not int or found < 1:
        raise damaged(path, "it has no known version number")
    if isinstance(classes := content.get("classes"), list) and len(classes) > limits.CLASSES:
        raise damaged(path, f"it exceeds the limit of {limits.CLASSES:,} classes")
    try:
        for migrate in migrations[found - 1 :]:
            migrate(content)
        return schema.model_validate(content)
    except ValidationError as error:
        place, _, reason = first_fault(error)
        raise damaged(path, f"{'.'.join(place)}: {reason}" if place else reason) from None


def _within_limits(path: Path, kind: str) -> bytes:
    """JSON is parsed whole, into many times its size, so the one long list is measured first."""
    data = path.read_bytes()
    if kind == "model":
        for found in re.finditer(rb'"weights"\s*:\s*\[[^"]*\]', data):
            if data.count(b",", *found.span()) >= limits.WEIGHTS:
                raise damaged(path, f"it exceeds the limit of {limits.WEIGHTS:,} weights")
    texts = rb'"texts"\s*:\s*\[(?:\s*+"[^"\\]*+(?:\\.[^"\\]*+)*+"\s*+,){%d}+' % limits.TEXTS
    if kind == "project" and re.search(texts, data):
        raise damaged(path, f"it exceeds the limit of {limits.TEXTS:,} texts")
    return data


def damaged(path: Path, reason: str) -> Refusal:
    return Refusal(f"{path.name} is damaged: {reason[:300]}. The file was left as it is.")
