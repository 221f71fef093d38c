"""Rule post-pruning's inner loop: a rule drops the condition that it does best without, until it needs them all.

Rows are bits, 64 to a word. Each row has a count of the conditions that it fails, so that dropping one looks only at
the rows which failed it.
"""

from typing import NamedTuple

import numpy as np

from dtviz.engine.kernels.arrays import zeros
from dtviz.engine.kernels.c45 import pessimistic_errors
from dtviz.engine.kernels.compiler import Kernel, inlined, tight
from dtviz.engine.kernels.records import NONE, RULE_SCORE, Array, Record

NO_BITS, ONE = np.uint64(0), np.uint64(1)


class Judge(NamedTuple):
    pessimistic: bool  # as in C4.5; otherwise a rule's estimate is its accuracy
    confidence: float
    z: float


class Trial(NamedTuple):
    """One rule, as it is pruned."""

    sets: Array  # [condition, word]: the rows that meet it. The last set is all the rows
    of_class: Array  # by word: the rows of the rule's class
    conditions: Array
    dropped: Array
    failures: Array  # [binary digit, word] of each row's count
    carry: Array  # by word: room for `_recount`
    several: Array  # by word: the rows that fail more than one condition
    barred: Array  # by position: the rows that fail that condition alone


@Kernel
def drop_conditions(
    judge: Judge, sets: Array, conditions: Array, starts: Array, of_class: Array, classes: Array
) -> tuple[Array, Array]:
    """Which conditions are dropped, and each rule's score before and after. Rule r has `starts[r]:starts[r + 1]`."""
    dropped = zeros(len(conditions), np.bool_)
    scores = zeros(2 * len(classes), RULE_SCORE)
    carry, several = zeros(sets.shape[1], np.uint64), zeros(sets.shape[1], np.uint64)
    for rule in range(len(classes)):
        first, last = starts[rule], starts[rule + 1]
        digits = 1
        while (last - first) >> digits:
            digits += 1
        failures, barred = zeros((digits, sets.shape[1]), np.uint64), zeros(last - first, RULE_SCORE)
        trial = Trial(
            sets, of_class[classes[rule]], conditions[first:last], dropped[first:last], failures, carry, several, barred
        )
        score = scores[2 * rule + 1]
        _count_failures(trial, score)
        score["estimate"] = _estimate(judge, score["rows"], score["right"])
        scores[2 * rule] = score
        position = _best_without(judge, trial, score)
        while position != NONE:
            _drop(trial, position, score)
            position = _best_without(judge, trial, score)
    return dropped, scores


@tight
def _estimate(judge: Judge, rows: int, right: int) -> float:
    if rows == 0:
        return 0.0
    if judge.pessimistic:
        return 1 - pessimistic_errors(float(rows), float(rows - right), judge.confidence, judge.z) / rows
    return right / rows


@tight
def _count_failures(trial: Trial, score: Record) -> None:
    for condition in trial.conditions:
        _recount(trial, condition, NO_BITS)
    _mark_failing_several(trial)
    for word, everything in enumerate(trial.sets[-1]):
        few = everything & ~trial.several[word]
        _add_rows(score, few & ~trial.failures[0, word], trial.of_class[word])
        _note_barred(trial, word, few & trial.failures[0, word])


@tight
def _best_without(judge: Judge, trial: Trial, score: Record) -> int:
    """The position of the condition to drop, the last on a tie, or NONE. Its estimate is left in `barred`."""
    best, record = NONE, score["estimate"]
    for position, barred in enumerate(trial.barred):
        if not trial.dropped[position]:
            barred["estimate"] = score["estimate"]
            if barred["rows"]:
                barred["estimate"] = _estimate(judge, score["rows"] + barred["rows"], score["right"] + barred["right"])
            if barred["estimate"] >= record:
                best, record = position, barred["estimate"]
    return best


@tight
def _drop(trial: Trial, position: int, score: Record) -> None:
    barred = trial.barred[position]
    trial.dropped[position] = True
    score["rows"] += barred["rows"]
    score["right"] += barred["right"]
    score["estimate"] = barred["estimate"]
    _recount(trial, trial.conditions[position], ~NO_BITS)
    _mark_failing_several(trial)
    met, odd, several = trial.sets[trial.conditions[position]], trial.failures[0], trial.several
    for word in range(len(met)):
        _note_barred(trial, word, ~met[word] & odd[word] & ~several[word])


@tight
def _recount(trial: Trial, condition: int, downward: np.uint64) -> None:
    """Add one to the count of each row that fails it, or take one away. Words are innermost, to go several at once."""
    everything, met, carry = trial.sets[-1], trial.sets[condition], trial.carry
    for word in range(len(carry)):
        carry[word] = everything[word] & ~met[word]
    for digit in range(len(trial.failures)):
        bits = trial.failures[digit]
        for word in range(len(carry)):
            bits[word], carry[word] = bits[word] ^ carry[word], (bits[word] ^ downward) & carry[word]


@tight
def _mark_failing_several(trial: Trial) -> None:
    several = trial.several
    for word in range(len(several)):
        several[word] = NO_BITS
    for digit in range(1, len(trial.failures)):
        bits = trial.failures[digit]
        for word in range(len(several)):
            several[word] |= bits[word]


@inlined
def _note_barred(trial: Trial, word: int, rows: np.uint64) -> None:
    """Each of these rows now fails one condition."""
    position = 0
    while rows:
        if not trial.dropped[position]:
            met = trial.sets[trial.conditions[position], word]
            _add_rows(trial.barred[position], rows & ~met, trial.of_class[word])
            rows &= met
        position += 1


@inlined
def _add_rows(score: Record, rows: np.uint64, of_class: np.uint64) -> None:
    score["rows"] += _count(rows)
    score["right"] += _count(rows & of_class)


@inlined
def _count(rows: np.uint64) -> int:
    count = 0
    while rows:
        rows &= rows - ONE
        count += 1
    return count
