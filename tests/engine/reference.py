"""SGD the slow way: dense, a text at a time, with nothing lazy and none of the engine's code."""

import math

import numpy as np

TIE = 1e-9


def loss_and_slope(z, y, output, loss):
    """For one text's scores z and its targets y of 0 and 1."""
    sign = np.where(y, 1.0, -1.0)
    if loss == "squared":
        return ((z - sign) ** 2).sum() / 2, z - sign
    if output == "sigmoid":
        if loss == "perceptron":
            return np.maximum(0, -sign * z).sum(), -sign * (sign * z <= TIE)
        if loss == "hinge":
            inside = sign * z < 1 - TIE
            return (1 - sign * z)[inside].sum(), -sign * inside
        assert loss == "cross-entropy", f"Define {loss} here."
        p = 1 / (1 + np.exp(-z))
        return np.logaddexp(0, -sign * z).sum(), p - y
    own = int(np.argmax(y))
    if loss == "cross-entropy":
        p = np.exp(z) / np.exp(z).sum()
        return -math.log(p[own]), p - y
    wrong = [k for k in range(len(z)) if k != own]
    rival = next(k for k in wrong if z[k] >= max(z[wrong]) - TIE)
    slope = np.zeros(len(z))
    lead = z[own] - z[rival]
    if loss == "ranking":
        close = [k for k in wrong if z[own] - z[k] < 1 - TIE]
        slope[close], slope[own] = 1, -len(close)
        return sum(1 - (z[own] - z[k]) for k in close), slope
    if loss in ("log", "perceptron"):
        pull = 1 / (1 + math.exp(lead)) if loss == "log" else float(lead <= TIE)
        slope[own], slope[rival] = -pull, pull
        return math.log(1 + math.exp(-lead)) if loss == "log" else max(0, -lead), slope
    assert loss == "hinge", f"Define {loss} here."
    if z[own] - z[rival] >= 1 - TIE:
        return 0.0, slope
    slope[own], slope[rival] = -1, 1
    return 1 - (z[own] - z[rival]), slope


def start(features, columns, settings):
    """Each layer as one array: a row an input, and the bias last."""
    if not (units := settings.get("hidden")):
        return [np.zeros((features + 1, columns))]
    random, layers = np.random.default_rng(settings["seed"]), []
    for rows, width in ((features, units), (units, columns)):
        bound = math.sqrt(6 / (rows + width))
        layers.append(np.vstack([random.uniform(-bound, bound, (rows, width)), np.zeros(width)]))
    return layers


def loss_and_gradients(layers, x, y, output, settings, weight=None):
    """For one text. Its class `weight` is a number or, with several labels, one for each column."""
    inputs = [np.append(x, 1)]
    if len(layers) == 2:
        a, tanh = inputs[0] @ layers[0], settings.get("activation", "tanh") == "tanh"
        inputs.append(np.append(np.tanh(a) if tanh else np.maximum(a, 0), 1))
    loss, slope = loss_and_slope(inputs[-1] @ layers[-1], y, output, settings["loss"])
    if weight is not None:
        scores = inputs[-1] @ layers[-1]
        if np.ndim(weight):  # Each column is a problem of its own.
            columns = zip(scores[:, None], y[:, None], strict=True)
            loss = np.array([loss_and_slope(*one, output, settings["loss"])[0] for one in columns])
        loss, slope = np.sum(weight * loss), weight * slope
    gradients = [np.outer(inputs[-1], slope)]
    if len(layers) == 2:
        steepness = 1 - np.tanh(a) ** 2 if tanh else a > 0
        gradients.insert(0, np.outer(inputs[0], (layers[1][:-1] @ slope) * steepness))
    return loss, gradients


def update(layer, g, kept, rate, now):
    """Move one layer in place. `kept` holds L1's u and q, and the optimiser's state."""
    w, penalty, strength = layer[:-1], now["penalty"], now["strength"]
    optimiser, beta = now.get("optimiser", "sgd"), now.get("momentum", 0.9)
    if optimiser == "sgd":
        w *= max(0, 1 - 2 * rate * strength) if penalty == "l2" else 1
        layer -= rate * g
        if penalty == "l1":
            u, q = kept.get("u", 0) + rate * strength, kept.get("q", 0)
            moved = w.copy()
            moved[w > 0] = np.maximum(0, w - (u + q))[w > 0]
            moved[w < 0] = np.minimum(0, w + (u - q))[w < 0]
            kept["u"], kept["q"] = u, q + moved - w
            w[:] = moved
        return
    if penalty == "l2":
        g[:-1] += 2 * strength * w
    m, s, t = kept.get("state", (0, 0, 0))
    t += 1
    if optimiser == "momentum":
        m = beta * m + g
        reach, move = np.full(g.shape, rate / (1 - beta)), rate * m
    elif optimiser == "adagrad":
        s = s + g**2
        reach = rate / (np.sqrt(s) + 1e-10)
        move = reach * g
    else:
        m, s = 0.9 * m + 0.1 * g, 0.999 * s + 0.001 * g**2
        reach = rate / (np.sqrt(s / (1 - 0.999**t)) + 1e-8)
        move = reach * m / (1 - 0.9**t)
    kept["state"] = m, s, t
    layer -= move
    if penalty == "l1":
        w[:] = np.sign(w) * np.maximum(0, np.abs(w) - reach[:-1] * strength)


def intervene(change, layers, kept, now):
    for own in kept:
        if change.settings.get("optimiser", now.get("optimiser")) != now.get("optimiser"):
            own.clear()
        if change.weights or {"penalty", "strength"} & set(change.settings):
            own.update(u=0, q=0)
    now.update(change.settings)
    for weight in change.weights:
        layer = layers[weight.layer == "output"]
        layer[_place(weight.feature), _place(weight.column) % layer.shape[1]] = weight.value


def _place(name):
    """Features are w0, w1, …, classes c0, c1, …, and units count from 1."""
    if name is None:
        return -1
    return int(name[5:]) - 1 if name.startswith("unit") else int(name[1:])


def descend(x, y, output, settings, interventions=(), weights=None):
    """The layers after `settings["epochs"]` passes over x, (texts, features), and y."""
    now = {"optimiser": "sgd", **settings}
    layers = start(x.shape[1], y.shape[1], now)
    weights = [None] * len(x) if weights is None else weights
    kept, history = [{} for _ in layers], []
    for epoch in range(now["epochs"]):
        waiting = list(np.random.default_rng([now["seed"], epoch]).permutation(len(x)))
        while waiting:
            for change in interventions:
                if change.step == len(history):
                    intervene(change, layers, kept, now)
            size = len(x) if now["batch_size"] == "all" else now["batch_size"]
            batch, waiting = waiting[:size], waiting[size:]
            each = [
                loss_and_gradients(layers, x[i], y[i], output, now, weights[i])[1] for i in batch
            ]
            t = len(history) + 1
            divisors = {"inverse": 1 + epoch, "inverse-step": t, "inverse-root": math.sqrt(t)}
            rate = now["learning_rate"] / divisors.get(now["schedule"], 1)
            for at, layer in enumerate(layers):
                update(layer, np.mean([own[at] for own in each], axis=0), kept[at], rate, now)
                layer[-1] *= now.get("bias", True)
            history.append([layer.copy() for layer in layers])
    if now.get("average"):
        return [np.mean(own, axis=0) for own in zip(*history, strict=True)]
    return layers
