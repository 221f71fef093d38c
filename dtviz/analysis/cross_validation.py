"""Stratified cross-validation. Everything is learned inside each fold, pruning included."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from dtviz.analysis.size_curve import size_curve
from dtviz.engine.learner import learn_from
from dtviz.engine.model import Model
from dtviz.engine.options import Options
from dtviz.engine.prediction import predict
from dtviz.engine.sampling import folds
from dtviz.schema import Examples, Ints, Schema

FOLDS = 10


@dataclass(frozen=True, eq=False)
class CrossValidation:
    fold: Ints  # by row
    predicted: Ints  # by row, as the whole table's class codes
    labels: Ints

    @property
    def accuracy(self) -> float:
        return float(np.mean(self.predicted == self.labels))


def _fold_model(schema: Schema, examples: Examples, options: Options, held: Ints) -> tuple[Model, Examples]:
    schema, training, (test,) = schema.narrowed(
        examples.take(np.flatnonzero(~held)), examples.take(np.flatnonzero(held))
    )
    return learn_from(schema, training, options), test


def cross_validate(schema: Schema, examples: Examples, options: Options, count: int = FOLDS) -> CrossValidation:
    """With `count` folds, or one for each row if there are fewer. It needs two rows."""
    fold, predicted = folds(examples.labels, count, options.random_state), np.empty(len(examples), np.int64)
    for number in range(fold.max() + 1):
        model, test = _fold_model(schema, examples, options, fold == number)
        codes = np.array([schema.class_names.index(name) for name in model.schema.class_names])
        predicted[fold == number] = codes[predict(model.tree, test)]
    return CrossValidation(fold, predicted, examples.labels)


def cross_validated_curve(model: Model, order: str = "best") -> pd.DataFrame:
    """The model's size curve, with `validation` from each fold's largest tree of at most that many nodes."""
    examples, options = model.history.training, replace(model.options, pruning="none")
    curve = size_curve(model, examples.take(np.arange(0)), order)
    if len(examples) < 2:
        return curve
    fold, correct = folds(examples.labels, FOLDS, options.random_state), np.zeros(len(curve))
    for number in range(fold.max() + 1):
        fold_model, test = _fold_model(model.schema, examples, options, fold == number)
        steps = size_curve(fold_model, test, order)
        largest = np.searchsorted(steps["nodes"], curve["nodes"], "right") - 1
        correct += np.rint(steps["validation"].to_numpy()[largest] * len(test))
    return curve.assign(validation=correct / len(examples))
