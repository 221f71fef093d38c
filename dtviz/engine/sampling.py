"""Seeded, stratified ways to part rows. Each part keeps the table's order, since order settles ties."""

import numpy as np

from dtviz.schema import Ints


def _dealt(labels: Ints, seed: int) -> Ints:
    """The rows shuffled, then grouped by class."""
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    return shuffled[np.argsort(labels[shuffled].astype(np.int16), kind="stable")]


def hold_out(labels: Ints, share: float, seed: int) -> tuple[Ints, Ints]:
    """The rows kept and the rows held out. Every class keeps at least one row."""
    order = _dealt(labels, seed)
    taken = np.floor(np.arange(len(labels) + 1) * share + 0.5)
    held = np.zeros(len(labels), bool)
    held[order] = np.diff(taken) > 0
    classes, first = np.unique(labels[order], return_index=True)
    held[order[first[~np.isin(classes, labels[~held])]]] = False
    return np.flatnonzero(~held), np.flatnonzero(held)


def folds(labels: Ints, count: int, seed: int) -> Ints:
    """Each row's fold, out of `count` or as many as there are rows."""
    fold = np.empty(len(labels), np.int64)
    fold[_dealt(labels, seed)] = np.arange(len(labels)) % count
    return fold
