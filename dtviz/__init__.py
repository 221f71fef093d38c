"""See how a decision tree learns. Only the names exported here are public."""

from dtviz.estimator import TreeClassifier, load
from dtviz.tables import TableError, read_table

__all__ = ["TableError", "TreeClassifier", "load", "read_table"]
