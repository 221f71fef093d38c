"""Rule post-pruning: each rule drops conditions on its own, and the most accurate rule that matches a row decides."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, pairwise
from math import nan
from typing import Literal, NamedTuple

import numpy as np
import scipy

from dtviz.engine.kernels.dropping import Judge, drop_conditions
from dtviz.engine.kernels.records import NONE
from dtviz.engine.model import Model
from dtviz.engine.rules.coverage import KEPT_WORDS, Cover, words_for
from dtviz.engine.rules.listing import Conditions, Rule, rules_of
from dtviz.engine.splits import Test, Threshold
from dtviz.engine.threads import each, thread_count
from dtviz.engine.tree import ROOT, Tree
from dtviz.i18n import InputError, Message, msg
from dtviz.schema import Examples, Ints
from dtviz.watching import check_in

MAX_RULES = 200_000
MAX_WORK = 2 * 10**12  # rows × the sum over rules of (conditions)²
MOST_IN_GROUP = 1000  # rules between two chances to interrupt
Claim = tuple[Conditions, int]  # conditions, and the class that they imply


class Score(NamedTuple):
    """A rule on its own, on the rows that pruning is judged on."""

    rows: int
    right: int
    estimate: float  # 0 if it covers no row

    @property
    def accuracy(self) -> float:
        return self.right / self.rows if self.rows else nan


class PrunedRule(NamedTuple):
    conditions: Conditions
    label: int
    score: Score
    sources: tuple[int, ...]  # the positions of the tree's rules that came to this


@dataclass(frozen=True, eq=False)
class RuleSet:
    tree: Tree
    originals: tuple[Rule, ...]  # as `rules_of` gives them
    before: tuple[Score, ...]  # of each original
    rules: tuple[PrunedRule, ...]  # best first
    default: int  # the class of a row that no rule matches
    judged_on: Literal["validation", "training"]

    @property
    def method(self) -> Message:
        if self.judged_on == "validation":
            return msg("Each rule's accuracy is estimated on the validation rows.")
        return msg("With no validation rows, each rule's accuracy is C4.5's pessimistic estimate on the training rows.")

    def first_match(self, examples: Examples) -> Ints:
        """The position of the rule that decides each row, or `NONE` where the default does."""
        cover, first = Cover(self.tree, examples), np.full(len(examples), len(self.rules))
        # In the tree's order, neighbours share most of their conditions.
        for position, rule in sorted(enumerate(self.rules), key=lambda entry: entry[1].sources):
            check_in()
            rows = cover.rows(rule.conditions)
            first[rows] = np.minimum(first[rows], position)
        return np.where(first == len(self.rules), NONE, first)

    def predict(self, examples: Examples) -> Ints:
        return np.array([*(rule.label for rule in self.rules), self.default])[self.first_match(examples)]

    def accuracy(self, examples: Examples) -> float:
        return float(np.mean(self.predict(examples) == examples.labels))


def prune_rules(model: Model, n_jobs: int | None = None) -> RuleSet:
    """Judged on the model's validation rows if it has any, and else pessimistically on its training rows."""
    tree, training, validation = model.tree, model.history.training, model.history.validation
    judged = validation or training
    confidence = float(model.options.confidence)
    judge = Judge(not validation, confidence, float(scipy.special.ndtri(1 - confidence)))
    originals = _within_limits(tree, len(judged))
    size = int(np.clip(KEPT_WORDS // (2 * words_for(len(judged))), 16, MOST_IN_GROUP))
    groups = each(
        lambda first: _prune_group(originals[first : first + size], Cover(tree, judged), judge),
        range(0, len(originals), size),
        thread_count(n_jobs, len(originals) * words_for(len(judged))),
    )
    results = [result for group in groups for result in group]
    rules = _ordered(tree, [(claim, after) for _, claim, after in results])
    before = tuple(score for score, _, _ in results)
    left = training.labels[Cover(tree, training).left_by(conditions for _, (conditions, _), _ in results)]
    default = int(np.bincount(left).argmax() if len(left) else tree.vote[ROOT])
    return RuleSet(tree, tuple(originals), before, rules, default, "validation" if validation else "training")


def _within_limits(tree: Tree, rows: int) -> list[Rule]:
    if tree.leaves <= MAX_RULES:
        rules = rules_of(tree)
        if rows * sum(len(rule.conditions) ** 2 for rule in rules) <= MAX_WORK:
            return rules
    raise InputError(
        msg(
            "Pruning {count} rules on {rows} rows would take too long. Prune the tree first, or limit its depth.",
            count=tree.leaves,
            rows=rows,
        )
    )


def _prune_group(rules: Sequence[Rule], cover: Cover, judge: Judge) -> list[tuple[Score, Claim, Score]]:
    """Each rule's score, what is left of it, and the score of that. Neighbours share most of their conditions."""
    conditions = [condition for rule in rules for condition in rule.conditions]
    numbers = {condition: number for number, condition in enumerate(dict.fromkeys(conditions))}
    sets = np.array([*map(cover.meeting, numbers), cover.everything])
    labels, classes = np.unique([rule.label for rule in rules], return_inverse=True)
    starts = np.cumsum([0, *(len(rule.conditions) for rule in rules)])
    numbered = np.fromiter(map(numbers.__getitem__, conditions), np.int64)
    of_class = np.array([*map(cover.of_class, labels)])
    dropped, scores = drop_conditions(len(numbered) * cover.words, judge, sets, numbered, starts, of_class, classes)
    kept_by_rule = ((~dropped[first:last]).tolist() for first, last in pairwise(starts.tolist()))
    return [
        (Score(*before), (tuple(compress(rule.conditions, keeps)), rule.label), Score(*after))
        for rule, keeps, before, after in zip(
            rules, kept_by_rule, scores[::2].tolist(), scores[1::2].tolist(), strict=True
        )
    ]


def _meaning(test: Test) -> object:
    """What two nodes share if they hold the same test."""
    return (test.attribute, test.bound) if isinstance(test, Threshold) else test


def _ordered(tree: Tree, results: list[tuple[Claim, Score]]) -> tuple[PrunedRule, ...]:
    """Each distinct rule once: by estimate, then by rows covered, then from left to right."""
    tests = {node: _meaning(tree.test(node)) for node in np.flatnonzero(tree.inner).tolist()}
    alike = defaultdict(list)
    for source, ((conditions, label), _) in enumerate(results):
        alike[frozenset((tests[node], branch) for node, branch in conditions), label].append(source)
    rules = []
    for sources in alike.values():
        (conditions, label), score = results[sources[0]]
        rules.append(PrunedRule(conditions, label, score, tuple(sources)))
    return tuple(sorted(rules, key=lambda rule: (-rule.score.estimate, -rule.score.rows)))
