"""Many trees that vote, kept round by round."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from dtviz.analysis.evaluate.metric import Answers, Metric
from dtviz.engine.model import Model
from dtviz.engine.prediction import predict
from dtviz.schema import Examples, Floats, Schema

Method = Literal["bagging", "boosting"]


@dataclass(frozen=True, eq=False)
class Round:
    model: Model
    weights: Floats  # of the training rows: how often each was drawn, or its boosted weight with a mean of 1
    wrong: NDArray[np.bool_]  # the training rows that its tree gets wrong
    error: float = 0.0  # under boosting, their share of the weight
    say: float = 1.0


@dataclass(frozen=True, eq=False)
class Ensemble:
    method: Method
    schema: Schema
    rounds: list[Round]  # fewer than were asked for, if boosting met a tree that was perfect or no better than chance

    def answers(self, examples: Examples) -> tuple[list[Answers], list[Answers]]:
        """For each round, what its own tree says and what all the trees so far say."""
        alone = [predict(one.model.tree, examples) for one in self.rounds]
        if self.schema.target.numeric:
            return alone, list(np.cumsum(alone, axis=0) / np.arange(1, len(alone) + 1)[:, None])
        votes, together = np.zeros((len(examples), len(self.schema.classes))), []
        for one, said in zip(self.rounds, alone, strict=True):
            votes[np.arange(len(examples)), said] += one.say
            together.append(votes.argmax(axis=1))
        return alone, together

    def curve(self, examples: Examples, metric: Metric) -> tuple[list[float], list[float]]:
        """For each round, the metric of its own tree and of all the trees so far."""
        alone, together = self.answers(examples)

        def measured(said: Answers) -> float:
            return metric.of(examples.labels, said, examples.weights)

        return list(map(measured, alone)), list(map(measured, together))
