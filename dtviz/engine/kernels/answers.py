"""What a tree answers for a row, and what a wrong answer costs. An answer is a class's code, or a number."""

import math
from typing import NamedTuple

from dtviz.engine.kernels.arrays import empty
from dtviz.engine.kernels.compiler import Kernel, inlined, tight
from dtviz.engine.kernels.native import by_reference
from dtviz.engine.kernels.records import EPSILON, NONE, Array, Tests

TIE = 1e-9  # costs and rates that differ by less than this share are equal


class Rule(NamedTuple):
    """How a row's scores become its answer."""

    numeric: bool  # its one score is the answer
    costs: Array  # [actual, predicted]; empty if the likeliest class is the answer
    flagged: int  # the class that has a cut-off, or NONE
    cutoff: float


@by_reference
class Predictor(NamedTuple):
    """What prediction needs of a tree."""

    nodes: Array
    tests: Tests
    scores: Array  # laid out like the counts: a node's probabilities, or its mean
    answers: Array  # by node, for a whole row
    rule: Rule


@by_reference
class Truth(NamedTuple):
    """The rows by which answers are judged."""

    actual: Array
    weights: Array  # empty if all are 1
    costs: Array  # [actual, predicted], with a last line for unseen classes; empty if every error costs 1


@inlined
def add_scores(predictor: Predictor, node: int, fraction: float, scores: Array) -> None:
    for index in range(predictor.nodes[node]["first_count"], predictor.nodes[node]["last_count"]):
        scores[predictor.scores[index]["label"]] += fraction * predictor.scores[index]["weight"]


@inlined
def answer(rule: Rule, scores: Array) -> float:
    if rule.numeric:
        return scores[0]
    if rule.flagged != NONE and (scores[rule.flagged] >= rule.cutoff * (1 - TIE) or len(scores) == 1):
        return float(rule.flagged)
    return float(_cheapest(rule, scores) if len(rule.costs) else _likeliest(scores))


@inlined
def _likeliest(scores: Array) -> int:
    if len(scores) == 2:  # the same with no loop
        return int(scores[1] - scores[0] * (scores[0] > EPSILON) > EPSILON)
    best = 0
    record = 0.0
    for label in range(len(scores)):
        if scores[label] - record > EPSILON:
            best = label
            record = scores[label]
    return best


@tight
def _cheapest(rule: Rule, scores: Array) -> int:
    best = 0
    record = math.inf
    for predicted in range(len(scores)):
        cost = 0.0
        for actual in range(len(scores)):
            cost += scores[actual] * rule.costs[actual, predicted]
        if predicted != rule.flagged and cost + TIE * abs(cost) < record:
            best = predicted
            record = cost
    return best


@inlined
def loss(numeric: bool, truth: Truth, row: int, said: float) -> float:
    actual = truth.actual[row]
    if numeric:
        return (actual - said) ** 2
    return truth.costs[int(actual), int(said)] if len(truth.costs) else 1.0 * (actual != said)


@Kernel
def answers_for(rule: Rule, scores: Array) -> Array:
    """The answer for each line of `scores`."""
    answers = empty(len(scores))
    for row in range(len(scores)):
        answers[row] = answer(rule, scores[row])
    return answers
