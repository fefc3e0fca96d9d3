"""Ways to damage a file. FUZZ_EXAMPLES=5000 makes the tests that use them search for longer."""

import copy
import os

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

fuzzing = settings(
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 60)),
    suppress_health_check=list(HealthCheck),
)

MARKS = [
    *"\"',;|\t\n\r []{}:\\%@?<>\0\x1f\x85\u2028\ufeff²٣🙂",
    *("\r\n", '""', "```\n", "sep=;\n", "sep= \n", "__label__", "text", "label", "labels"),
    *("split", "train", "null", "NaN", "1e999", "\\ud83d", "@data\n", "@attribute a ", "string"),
    *("class", "include=True", "[]", "{}", '["a"]', "['a']", "-1", "0", "9" * 10, "9" * 5000),
]
pieces = st.sampled_from(MARKS).map(str.encode) | st.binary(max_size=3)
KEYS = ["text", "label", "labels", "data", "columns", "split", "train", "test", "0", "1", "id", ""]
KEYS += ["annotations", "result", "value", "choices", "from_name", "\ud83d"]
ODD = [0, 1, -1, 2, 2**31, 2**63, 10**400, 0.5, 1e-320, 1e9, 1e150, 1e308, float("nan"), "", " "]
ODD += ["\ud83d", "\0", "good", "yes", "no", "all", "[]", True, False, None]
scalars = st.sampled_from(ODD) | st.sampled_from(KEYS) | st.text(max_size=6)
values = st.recursive(
    scalars,
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4)
    ),
    max_leaves=15,
)


@st.composite
def mutated_bytes(draw, data):
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(data)))
        end = start + draw(st.sampled_from([0, 0, 1, 1, 5, 30, len(data)]))
        data = data[:start] + draw(pieces | st.just(data[start:end] * 2)) + data[end:]
    return data


@st.composite
def overwritten_bytes(draw, data):
    """The length stays the same, so that the offsets in a binary file still lead somewhere."""
    data, random = bytearray(data), draw(st.randoms(use_true_random=True))
    for _ in range(random.randint(1, 3)):
        piece = random.choice([random.randbytes(1), random.randbytes(1), b"\xfe\xff\xff\xff\x07"])
        start = random.randrange(len(data) - len(piece))
        data[start : start + len(piece)] = piece
    return bytes(data)


@st.composite
def mutated_json(draw, whole):
    """`whole` with one or two values, at any depth, replaced, removed or repeated."""
    whole = copy.deepcopy(whole)
    for _ in range(draw(st.integers(1, 2))):
        if not (places := list(_places(whole))):
            break
        holder, key = draw(st.sampled_from(places))
        how = draw(st.sampled_from(["scalar", "scalar", "value", "remove", "repeat"]))
        if how == "remove":
            del holder[key]
        elif how == "repeat" and isinstance(holder, list):
            holder.append(copy.deepcopy(holder[key]))
        else:
            holder[key] = draw(values if how == "value" else scalars)
    return whole


def _places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])
