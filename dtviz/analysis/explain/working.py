"""The intermediate figures between a node's rows and an attribute's score, as a student would work them out."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dtviz.analysis.explain.scores import NodeScores
from dtviz.engine import measures, scoring
from dtviz.engine.conditions import values_text
from dtviz.engine.scoring import NodeRows
from dtviz.engine.splits import Subset, Test, Threshold
from dtviz.i18n import Language
from dtviz.schema import Attribute, Floats


@dataclass(frozen=True, eq=False)
class Working:
    """Weights are after class weights, as the scores are."""

    node: NodeScores
    test: Test
    known: Floats  # [branch, class]
    unknown: Floats  # [class]

    @classmethod
    def of(cls, node: NodeScores, test: Test) -> "Working":
        if node.model.schema.target.numeric:
            found = scoring.moments(node.model, node.rows, test)
            return QuantityWorking(
                node, test, found.weights[:, None], np.array([found.unknown]), found.means, found.variances
            )
        table = scoring.contingency(node.model, node.rows, test)
        return Working(node, test, table.known * node.class_weights, table.unknown * node.class_weights)

    @property
    def position(self) -> int:
        return self.test.attribute

    @property
    def uncut(self) -> bool:
        """Whether it is of an attribute that has no admissible cut, or no admissible two groups."""
        if isinstance(self.test, Subset):
            return not self.test.right
        return isinstance(self.test, Threshold) and self.test.value == np.inf

    @property
    def attribute(self) -> Attribute:
        return self.node.model.schema.attributes[self.position]

    @property
    def total(self) -> float:
        return float(self.known.sum() + self.unknown.sum())

    @cached_property
    def branch_weights(self) -> Floats:
        return self.known.sum(axis=1)

    @property
    def known_share(self) -> float:
        return float(self.known.sum()) / self.total if self.total else 0.0

    @property
    def partly_known(self) -> bool:
        return bool(self.unknown.any())

    @property
    def symbol(self) -> str:
        return self.node.symbol

    @property
    def before(self) -> float:
        """The impurity of the rows whose value is known, by the criterion's own measure."""
        return self.node.impurity_of(self.known.sum(axis=0))

    @cached_property
    def branch_impurities(self) -> Floats:
        return self.node.impurities_of(self.known)

    @property
    def after(self) -> float:
        """The remainder: the branches' impurities, each counted by its weight."""
        return measures.remainder(self.known, self.branch_impurities)

    @property
    def fall(self) -> float:
        """The gain, the decrease in Gini or the variance removed."""
        return max(self.known_share * (self.before - self.after), 0.0)

    @property
    def gain(self) -> float:
        """Before C4.5's threshold penalty."""
        return measures.gain(self.known, self.unknown.sum())

    @property
    def split_info(self) -> float:
        return measures.split_information(self.known, self.unknown.sum())

    def branch_name(self, branch: int, t: Language) -> str:
        if self.uncut and isinstance(self.test, Threshold):
            return "≤ ∞"
        return values_text(self.node.model.schema, self.test.condition(branch), t)

    def rows_by_branch(self, branches: list[int]) -> list[NodeRows]:
        """Only the node's own test has surrogates."""
        node = self.node
        own = node.chosen is not None and self.test == node.tree.test(node.place.node)
        surrogates = node.tree.surrogates(node.place.node) if own else ()
        return scoring.rows_by_branch(node.model, node.rows, self.test, branches, surrogates)


@dataclass(frozen=True, eq=False)
class QuantityWorking(Working):
    """For a numeric target, whose impurity is its variance. Its weights are laid out as those of one class."""

    branch_means: Floats
    branch_variances: Floats

    @property
    def mean(self) -> float:
        """Of the rows whose value is known."""
        return measures.remainder(self.known, self.branch_means)

    @property
    def before(self) -> float:
        """The variance within the branches, and that between them."""
        return self.after + measures.remainder(self.known, (self.branch_means - self.mean) ** 2)

    @cached_property
    def branch_impurities(self) -> Floats:
        return self.branch_variances


def working_of(node: NodeScores, attribute: int) -> Working:
    """For an ordered attribute, at its best cut."""
    return Working.of(node, node.test_or_uncut(attribute))


def working_of_test(node: NodeScores) -> Working:
    """Of the node's own test, whose threshold need not be the best one if it was set by hand."""
    return Working.of(node, node.tree.test(node.place.node))


def chi_squared(node: NodeScores, attribute: int) -> tuple[float, int, float]:
    """χ² of an attribute against the class, its degrees of freedom, and p."""
    return measures.chi_squared(node.contingency(attribute).known)
