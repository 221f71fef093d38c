"""A node's rows, and every attribute's score there."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from dtviz.engine import Array, Excluded, scoring
from dtviz.engine.conditions import name_of_test
from dtviz.engine.criteria import CRITERIA, Criterion
from dtviz.engine.measures import entropies, gain_ratio, ginis, variance
from dtviz.engine.model import Model
from dtviz.engine.scoring import Contingency, NodeRows
from dtviz.engine.splits import Test, Threshold
from dtviz.engine.tree import Place, Tree
from dtviz.i18n import InputError, Language, Message, msg
from dtviz.schema import Floats, Ints, as_date

SYMBOLS = {"entropy": "H", "gini": "Gini", "variance": "Var"}
DECIMALS = 4  # of a score


@dataclass(frozen=True)
class NodeScores:
    """Its model, tree and place decide the rest, so they alone count when it is compared or keys a cache."""

    model: Model
    tree: Tree
    place: Place
    rows: NodeRows = field(compare=False)
    scores: Array = field(compare=False)  # a `SCORE` for each attribute
    best: int | None = field(compare=False)  # the attribute that wins on these rows, whether or not the node tests it

    @property
    def chosen(self) -> int | None:
        return None if self.tree.is_leaf(self.place) else int(self.tree.attribute[self.place.node])

    @property
    def row_numbers(self) -> Ints:
        """Among the training rows; `rows.weights` goes with them."""
        return self.rows.numbers

    @cached_property
    def class_counts(self) -> Floats:
        return self.rows.class_counts(len(self.model.schema.classes))

    @property
    def weight(self) -> float:
        return float(self.rows.weights.sum())

    @property
    def class_weights(self) -> Floats:
        """By which the counts are multiplied in scores."""
        return self.model.split_weights

    @property
    def criterion(self) -> Criterion:
        return self.model.criterion

    @cached_property
    def decimals(self) -> int:
        """To print a score with. A variance is in the target's unit squared, so it may need fewer or more."""
        if not self.model.schema.target.numeric or not self.impurity > 0:
            return DECIMALS
        return int(np.clip(DECIMALS - np.floor(np.log10(self.impurity)), 0, 9))

    def figure(self, score: float) -> Message:
        """A score in words, with the decimals that suit this node."""
        return Message(f"{{value:.{self.decimals}f}}", (("value", float(score)),))

    @property
    def symbol(self) -> str:
        """Of the impurity that the criterion measures."""
        return SYMBOLS[self.criterion.impurity]

    def impurity_of(self, counts: Floats) -> float:
        return float(self.impurities_of(counts))

    def impurities_of(self, counts: Floats) -> Floats:
        """For each row of counts."""
        return ginis(counts) if self.criterion.impurity == "gini" else entropies(counts)

    @property
    def impurity(self) -> float:
        """After class weights, as the scores are."""
        if self.model.schema.target.numeric:
            return variance(self.rows.targets, self.rows.weights) if len(self.rows) else 0.0
        return self.impurity_of(self.class_counts * self.class_weights)

    @property
    def fall_label(self) -> Message:
        """The name of the plain fall in impurity, by which thresholds are chosen under any criterion."""
        if not self.criterion.fraction:
            return self.criterion.label
        impurity = self.criterion.impurity
        return next(one.label for one in CRITERIA.values() if one.impurity == impurity and not one.fraction)

    @cached_property
    def average_gain(self) -> float:
        return scoring.average_gain(self.model, self.scores)

    @cached_property
    def gain_ratios(self) -> Floats:
        return gain_ratio(self.scores["gain"], self.scores["split_info"])

    def test(self, attribute: int) -> Test | None:
        """The attribute's best test here. None if it has no admissible cut."""
        return scoring.best_test(self.model, self.scores, attribute)

    def _known_values(self, attribute: int) -> Floats:
        values = self.model.history.training.values[attribute][self.rows.numbers]
        return values[~np.isnan(values)]

    def has_values(self, attribute: int) -> bool:
        return len(self._known_values(attribute)) > 0

    def check_threshold(self, attribute: int, value: float) -> None:
        """Raises `InputError` unless it leaves rows on both sides."""
        values = self._known_values(attribute)
        left = values < value if self.model.options.cart else values <= value
        if left.all() or not left.any():
            raise InputError(
                msg("That threshold would send all the rows here one way. Choose one between their values.")
            )

    def threshold(self, attribute: int) -> Threshold | None:
        """An ordered attribute's best cut."""
        test = self.test(attribute) if self.model.schema.attributes[attribute].ordered else None
        return test if isinstance(test, Threshold) else None

    def test_or_uncut(self, attribute: int) -> Test:
        """With no admissible cut, a test that sends every known row left."""
        return scoring.test_or_unsplit(self.model, self.scores, attribute)

    def candidate_name(self, attribute: int, t: Language) -> str:
        """With its best threshold, if it has one. A group of categories would be too long to name."""
        cut = self.threshold(attribute)
        return name_of_test(self.model.schema, cut, t) if cut else self.model.schema.names[attribute]

    def contingency(self, attribute: int) -> Contingency:
        """Of the attribute's best test."""
        return scoring.contingency(self.model, self.rows, self.test_or_uncut(attribute))

    def cuts(self, attribute: int) -> pd.DataFrame:
        """The `threshold` and `gain` of every admissible cut of an ordered attribute (under Gini, its decrease)."""
        thresholds, gains = scoring.cuts(self.model, self.rows, attribute)
        return pd.DataFrame({"threshold": thresholds, "gain": gains})

    def why_excluded(self, attribute: int) -> Message | None:
        test = self.scores[attribute]
        match int(test["excluded"]):
            case Excluded.ALL_UNKNOWN:
                return msg("No row here has a value for it.")
            case Excluded.ONE_VALUE:
                if not self.model.schema.attributes[attribute].ordered and attribute in self._tested_above:
                    return msg("It was already tested on the way here.")
                return msg("All rows here have the same value.")
            case Excluded.FEW_ROWS if self.model.options.c45 and self.model.schema.attributes[attribute].ordered:
                return msg("No cut leaves enough rows on both sides.")
            case Excluded.FEW_ROWS if self.model.options.cart:
                return msg("No split leaves {rows} or more rows on each side.", rows=self.model.options.min_rows)
            case Excluded.FEW_ROWS:
                return msg("Fewer than two branches would get {rows} or more rows.", rows=self.model.options.min_rows)
            case Excluded.PENALTY:
                return msg(
                    "Its best gain, {gain:.4f}, does not pay the penalty of {penalty:.4f} for trying {cuts} cuts.",
                    gain=test["gain"] + test["penalty"],
                    penalty=test["penalty"],
                    cuts=test["cuts"],
                )
            case Excluded.BELOW_AVERAGE if np.isinf(self.average_gain):
                return msg("It has too many values, and C4.5 finds no other valid test to compare it with.")
            case Excluded.BELOW_AVERAGE:
                return msg(
                    "Its gain, {gain:.4f}, is below the average gain of {average:.4f}.",
                    gain=test["gain"],
                    average=self.average_gain,
                )
        return None

    @cached_property
    def _tested_above(self) -> set[int]:
        return {int(self.tree.attribute[node]) for node, _ in self.tree.steps(self.place)}

    def as_frame(self) -> pd.DataFrame:
        attributes = self.model.schema.attributes
        index = pd.Index(self.model.schema.names, name="attribute")
        thresholds: list[float | pd.Timestamp] = []
        for position, attribute in enumerate(attributes):
            value = cut.value if (cut := self.threshold(position)) else np.nan
            thresholds.append(as_date(value) if cut and attribute.kind == "date" else value)
        reasons = [self.why_excluded(position) for position in range(len(attributes))]
        columns = {
            "gain": self.scores["gain"],
            "split_info": self.scores["split_info"],
            "gain_ratio": self.gain_ratios,
            "threshold": pd.Series(thresholds, index),
            "score": self.scores["score"],
            "chosen": np.arange(len(attributes)) == self.chosen,
            "excluded": pd.Series([reason and str(reason) for reason in reasons], index, dtype=object),
        }
        return pd.DataFrame(columns, index)


def scores_at(model: Model, tree: Tree, place: Place) -> NodeScores:
    rows = scoring.rows_at(model, tree, place)
    return NodeScores(model, tree, place, rows, *scoring.score_attributes(model, rows))
