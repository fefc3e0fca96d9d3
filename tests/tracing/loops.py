"""Training loops as students write them, in plain NumPy. Nothing here comes from the app."""

import numpy as np
from scipy.sparse import csr_array

from explorer.tracing.trace import Trace


def data(seed, classes=2, texts=60, features=40):
    random = np.random.default_rng(seed)
    y = np.arange(texts) % classes
    rates = random.uniform(0.02, 0.3, (classes, features))
    return random.poisson(rates[y]).astype(float), y


def sigmoid(z):
    return 1 / (1 + np.exp(-np.clip(z, -30, 30)))


def softmax(z, axis=1):
    powers = np.exp(z - z.max(axis=axis, keepdims=True))
    return powers / powers.sum(axis=axis, keepdims=True)


def rival(z, t):
    return np.eye(z.shape[1])[np.where(t == 1, -np.inf, z).argmax(axis=1)]


def lead(z, t):
    return (z * (t - rival(z, t))).sum(axis=1, keepdims=True)


def all_rivals(z, t):
    inside = (z - (z * t).sum(axis=1, keepdims=True) + 1 > 0) * (1 - t)
    return inside - t * inside.sum(axis=1, keepdims=True)


CORRECT = {
    ("cross-entropy", 1): [lambda z, t: sigmoid(z) - t],
    ("cross-entropy", 3): [lambda z, t: softmax(z) - t, lambda z, t: sigmoid(z) - t],
    ("hinge", 1): [
        lambda z, t: (1 - 2 * t) * ((2 * t - 1) * z < 1),
        lambda z, t: (1 - 2 * t) * ((2 * t - 1) * z <= 1),
    ],
    ("hinge", 3): [
        lambda z, t: (rival(z, t) - t) * (lead(z, t) < 1),
        all_rivals,
        lambda z, t: (1 - 2 * t) * ((2 * t - 1) * z < 1),
    ],
    ("perceptron", 1): [
        lambda z, t: (1 - 2 * t) * ((2 * t - 1) * z <= 0),
        lambda z, t: (z > 0) - t,
        lambda z, t: (z >= 0) - t,
    ],
    ("perceptron", 3): [
        lambda z, t: np.eye(3)[z.argmax(axis=1)] - t,
        lambda z, t: (rival(z, t) - t) * (lead(z, t) <= 0),
    ],
}


def run(
    error=None,
    *,
    loss="cross-entropy",
    columns=1,
    seed=0,
    size=1,
    rate=0.1,
    penalty="none",
    strength=0.0,
    summed=False,
    factor=2.0,
    batch_words=False,
    after=False,
    l1="subgradient",
    bias=True,
    dtype=np.float64,
    sparse=False,
    transposed=False,
    signed=False,
    start=0.0,
    epochs=2,
    # Slips.
    rate_used=None,
    sign=1,
    penalty_sign=1,
    score_bias=1,
    bias_rate=1,
    bias_penalty=0,
    from_step=1,
):
    X, y = data(seed, max(2, columns))
    X, random = X.astype(dtype), np.random.default_rng(seed)
    targets = (y[:, None] == (np.arange(columns) if columns > 1 else 1)).astype(dtype)
    w = (start * random.normal(size=(X.shape[1], columns))).astype(dtype)
    b, due, received = np.zeros(columns, dtype), 0.0, np.zeros_like(w)
    right = CORRECT[loss, columns][0]
    trace = Trace(
        csr_array(X) if sparse else X,
        2 * y - 1 if signed and columns == 1 else y,
        learning_rate=rate,
        loss=loss,
        penalty=penalty,
        strength=strength,
    )

    def record(**batch):
        shaped = w[:, 0] if columns == 1 else w.T if transposed else w
        trace.record(shaped, (b[0] if columns == 1 else b) if bias else None, **batch)

    record()
    step, eta = 0, rate if rate_used is None else rate_used
    for _ in range(epochs):
        order = random.permutation(len(y))
        for rows in (order[first : first + size] for first in range(0, len(y), size)):
            step += 1
            formula = error if error and step >= from_step else right
            delta = formula(X[rows] @ w + score_bias * b, targets[rows]).astype(dtype)
            delta = sign * delta / (1 if summed else len(rows))
            applies = X[rows].any(axis=0)[:, None] if batch_words else True
            amount, old = eta * strength * penalty_sign, w.copy()
            w -= eta * (X[rows].T @ delta)
            if penalty == "l2":
                w -= factor * amount * (w if after else old) * applies
            elif penalty == "l1" and l1 == "subgradient":
                w -= amount * np.sign(w if after else old) * applies
            elif penalty == "l1":
                due, moved = due + amount, w.copy()
                owed = due + np.sign(w) * received if l1 == "cumulative" else amount
                w[:] = np.sign(w) * np.maximum(0, np.abs(w) - owed * applies)
                received += w - moved
            if bias:
                pull = factor * b if penalty == "l2" else np.sign(b)
                b -= eta * bias_rate * delta.sum(axis=0) + bias_penalty * amount * pull
            record(batch=rows[0] if size == 1 else rows)
    return trace
