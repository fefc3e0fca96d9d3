"""What each mistake and each convention means. A sentence teaches, and never gives the code.

The report is printed by students' own programs, so it keeps to ASCII, which any console can show.
"""

MISTAKES = {
    ("gradient-sign", ""): (
        "Your weights move along the gradient, which is the direction in which the loss grows. "
        "Gradient descent goes the opposite way. Check the sign of your update, and the order of "
        "the prediction and the label in your error."
    ),
    ("gradient-sign", "bias"): (
        "Your weights move the right way, but your bias moves in the direction in which the loss "
        "grows. The bias follows the same rule as a weight whose feature is always 1."
    ),
    ("wrong-rate", ""): (
        "Your steps are {factor:.4g} times as large as the learning rate that you gave to Trace "
        "would make them. Look for a missing or an extra factor, such as the learning rate itself "
        "or the number of texts."
    ),
    ("wrong-rate", "zero"): (
        "The gradient never changes your weights. Check that you store the result of the update, "
        "that w is an array of floats, and that you call record after the update."
    ),
    ("wrong-rate", "bias"): (
        "Your bias moves {factor:.4g} times as far as the learning rate would move it, and your "
        "weights do not. The bias needs the same learning rate, and the same mean or sum over the "
        "batch, as the weights."
    ),
    ("wrong-rate", "falling"): (
        "Your steps point the right way, but your learning rate falls during the run. If you meant "
        "that, tell the trace: trace.record(w, b, batch=rows, learning_rate=rate)."
    ),
    ("labels-plus-minus", ""): (
        "Your error subtracts a label of -1 or +1 from a probability. A probability is between 0 "
        "and 1, so the label in this formula must be 0 or 1 too."
    ),
    ("no-sigmoid", ""): (
        "Your error compares the label with the raw score. Logistic regression compares it with a "
        "probability, so the score must go through the sigmoid first."
    ),
    ("sigmoid-sign", ""): (
        "Your sigmoid falls as the score rises. A large positive score must give a probability "
        "near 1, so check the sign inside the exponential."
    ),
    ("extra-derivative", ""): (
        "Your gradient has the extra factor p * (1 - p), the sigmoid's derivative. With the "
        "cross-entropy loss, this factor cancels against the derivative of the logarithm."
    ),
    ("rounded-prediction", ""): (
        "Your error uses the predicted class, which is 0 or 1, instead of its probability. That is "
        "the perceptron's rule. Cross-entropy also learns from texts that are right but uncertain."
    ),
    ("score-lacks-bias", ""): (
        "Your score leaves out the bias. The bias is learned like a weight, but it only has an "
        "effect if it is added to every text's score."
    ),
    ("bias-not-updated", ""): (
        "The gradient never changes your bias. The bias is a weight whose feature is always 1, so "
        "it needs an update at every step too."
    ),
    ("bias-penalised", ""): (
        "Your penalty also changes the bias. The penalty is for the words' weights only, because "
        "the bias just records how common each class is, and cannot overfit."
    ),
    ("penalty-sign", ""): (
        "Your penalty makes the weights grow. It must move each weight towards 0, so check its "
        "sign in the update."
    ),
    ("wrong-penalty", ""): (
        "Your penalty is {factor:.4g} times as strong as the strength that you gave to Trace. The "
        "penalty is part of the gradient, so the learning rate multiplies it too."
    ),
    ("wrong-penalty", "missing"): (
        "You gave Trace a penalty, but your update has none. The penalty should move the weights a "
        "little towards 0 at each step."
    ),
    ("wrong-penalty", "unstated"): (
        "Your update has a penalty, but you gave Trace none. If you meant to have one, give Trace "
        "its penalty and strength."
    ),
    ("wrong-penalty", "kind"): (
        "Your penalty is not the kind that you gave to Trace. L2 moves a weight in proportion to "
        "its size, and L1 moves every weight by the same amount."
    ),
    ("wrong-penalty", "uneven"): (
        "Your penalty treats the batch's words differently from the other words. Check that it is "
        "applied only once to each weight."
    ),
    ("no-softmax", ""): (
        "Your error compares the labels with the raw scores. The scores must go through softmax "
        "first, to become probabilities."
    ),
    ("softmax-sign", ""): (
        "Your softmax gives the highest probability to the lowest score. Unlike the sigmoid, "
        "softmax has no minus sign inside its exponential."
    ),
    ("softmax-axis", ""): (
        "Your softmax makes each class's probabilities add up to 1 over the texts. It is each "
        "text's probabilities that must add up to 1, over the classes. Check the axis of your sum."
    ),
    ("softmax-whole-batch", ""): (
        "Your softmax makes all the probabilities of the batch add up to 1 together. Each text's "
        "own probabilities must add up to 1, so the sum needs an axis."
    ),
    ("correct-class-only", ""): (
        "Your update raises the correct class's score, but never lowers a wrong class's. The loss "
        "depends on the wrong classes' weights too."
    ),
    ("updates-beyond-margin", ""): (
        "You update the weights for every text. The hinge loss is 0 once a text's margin is at "
        "least 1, so such a text has no gradient."
    ),
    ("updates-when-right", ""): (
        "You update the weights for every text. The perceptron learns only from its mistakes."
    ),
    ("condition-reversed", ""): (
        "You update the weights for the texts that have no loss, and leave out those that have "
        "one. Check the direction of your comparison."
    ),
    ("no-margin", ""): (
        "You update only after a mistake, which is the perceptron's rule. The hinge loss also "
        "learns from a text that is right, but has a margin below 1."
    ),
    ("labels-zero-one", ""): (
        "Negative texts never change your weights, because their label is 0 and it multiplies the "
        "update. This loss needs the labels -1 and +1."
    ),
    ("margin-lacks-label", ""): (
        "Your condition tests the score itself. It must test the margin, which is the score times "
        "the label, so that a very negative score counts as right for a negative text."
    ),
    ("no-update-at-zero", ""): (
        "Your weights never leave 0. At the start every score is exactly 0, so the perceptron must "
        "count that as a mistake, or it can never begin to learn."
    ),
}
"""By name and case."""

CONVENTIONS = {
    "summed-batch": "You add up the batch's gradients, where the app takes their mean.",
    "full-size-divisor": "You divide a short batch's gradient by the full batch size.",
    "half-penalty": "Your L2 penalty has a factor of one half, so its gradient has no factor 2.",
    "penalty-on-batch-words": "You apply the penalty only to the words that are in the batch.",
    "penalty-over-texts": "You divide the penalty by the number of training texts.",
    "penalty-over-batch": "You divide the penalty by the number of texts in the batch.",
    "penalty-for-each-text": "You apply the penalty once for each text in the batch.",
    "penalty-after-gradient": "You apply the penalty after the gradient has moved the weights.",
    "penalty-before-gradient": "You shrink the weights before you compute the scores.",
    "hinge-over-all-classes": "Your hinge loss adds up every wrong class, not only the best one.",
    "one-against-the-rest": "You train each class separately against all the others.",
}
