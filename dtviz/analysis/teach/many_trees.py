"""Bagging and boosting, round by round. The rounds come from scikit-learn's ensembles around our tree."""

from dataclasses import dataclass, replace

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, BaggingRegressor

from dtviz.analysis.evaluate.metric import Answers
from dtviz.analysis.teach.ensemble import Ensemble, Method, Round
from dtviz.engine import learner
from dtviz.engine.model import Model
from dtviz.engine.options import Options
from dtviz.engine.prediction import predict
from dtviz.i18n import InputError, msg
from dtviz.schema import Examples, Floats, Ints, Schema


def ensemble_of(method: Method, model: Model, options: Options, rounds: int) -> Ensemble:
    """Trees with these options, on the model's own rows. Raises `InputError` if boosting cannot start."""
    history = model.history
    rows = _Rows(method, model.schema, history.training, history.validation, options)
    numbers, labels = np.arange(len(rows.training))[:, None], rows.training.labels
    numeric, seed = model.schema.target.numeric, options.random_state
    if method == "bagging":
        kind, tree = (BaggingRegressor, _Regressor(rows)) if numeric else (BaggingClassifier, _Classifier(rows))
        bag = kind(tree, n_estimators=rounds, random_state=seed).fit(numbers, labels)
        return Ensemble(method, model.schema, [tree.round_ for tree in bag.estimators_])
    try:
        boost = AdaBoostClassifier(_Classifier(rows), n_estimators=rounds, random_state=seed)
        boost.fit(numbers, labels, rows.training.weights)
    except InputError:
        raise
    except ValueError:
        raise InputError(
            msg("The first tree does no better than chance, so boosting has nothing to build on.")
        ) from None
    figures = zip(boost.estimators_, boost.estimator_errors_.tolist(), boost.estimator_weights_.tolist(), strict=False)
    return Ensemble(method, model.schema, [replace(tree.round_, error=error, say=say) for tree, error, say in figures])


@dataclass(frozen=True, eq=False)
class _Rows:
    method: Method
    schema: Schema
    training: Examples
    validation: Examples | None
    options: Options

    def __sklearn_clone__(self) -> "_Rows":
        return self  # every tree shares them


class _ByRowNumber(BaseEstimator):
    """The ensembles refuse blanks and categories, so their one column holds each row's number."""

    def __init__(self, rows: _Rows) -> None:
        self.rows = rows

    def fit(self, X: Ints, y: Answers, sample_weight: Floats) -> "_ByRowNumber":
        rows = self.rows
        if rows.method == "bagging":  # a weight is the number of times that the row was drawn
            weights = sample_weight.astype(float)
            training = rows.training.take(np.repeat(X[:, 0].astype(int), sample_weight.astype(int)))
        else:
            weights = sample_weight / sample_weight.mean()
            usual = 1.0 if rows.training.weights is None else rows.training.weights.mean()
            training = replace(rows.training, weights=usual * weights)
        model = learner.learn_from(rows.schema, training, rows.options, rows.validation)
        self.said_ = predict(model.tree, rows.training)
        self.round_ = Round(replace(model, learned=None), weights, self.said_ != rows.training.labels)
        self.classes_ = np.arange(len(rows.schema.classes))
        return self

    def predict(self, X: Ints) -> Answers:
        return self.said_[X[:, 0].astype(int)]


class _Classifier(ClassifierMixin, _ByRowNumber):
    pass


class _Regressor(RegressorMixin, _ByRowNumber):
    pass
