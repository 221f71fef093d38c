"""Turns examples and options into the arrays that the kernels read."""

import numpy as np
import scipy

from dtviz.engine.kernels import records
from dtviz.engine.kernels.records import (
    EPSILON,
    NONE,
    Array,
    Policy,
    Rows,
    Slots,
    Table,
)
from dtviz.engine.options import Options
from dtviz.engine.sampling import classes_in
from dtviz.engine.threads import column_batches, each
from dtviz.engine.weights import altered_weights, by_name, class_weights_of, cost_matrix, row_weights
from dtviz.schema import Examples, Floats, Schema

LIGHTEST_FRAGMENT = 0.01
C45_GAP = 1e-5
MANY_VALUES = 0.3  # of the rows
TABLED_FREEDOM = 2000
FILLING = ("node_mode", "class_mode")


def policy_of(options: Options, numeric: bool = False) -> Policy:
    lightest = 0.0 if options.c45 else LIGHTEST_FRAGMENT - 1e-12
    return Policy(
        c45=options.c45,
        cart=options.cart,
        binary=options.splits == "binary",
        needs_gain=options.c45 or options.cart,
        fills_in=options.missing in FILLING,
        criterion=int(records.Criterion.VARIANCE if numeric else records.Criterion[options.criterion.upper()]),
        missing=int(records.Missing[options.missing.upper()]),
        max_depth=2**62 if options.max_depth is None else min(int(options.max_depth), 2**62),
        min_rows=float(options.min_rows),
        min_split=float(min(options.min_split or 0, 2**62)),
        min_gain=-np.inf if options.min_gain is None else float(options.min_gain),
        least_risk=0.0,
        lightest=np.inf if options.missing == "surrogate" else lightest,
        tolerance=records.CART_TOLERANCE if options.cart else EPSILON,
        cost_weight=float(options.cost_weight),
        z=0.0 if options.significance is None else float(np.clip(-scipy.special.ndtri(options.significance), -40, 40)),
    )


def arity_of(schema: Schema) -> Array:
    """By attribute: its number of values, or 0 if it is ordered."""
    return np.array([0 if a.ordered else max(len(a.values), 1) for a in schema.attributes], np.int64)


def rows_to_learn(options: Options, training: Examples) -> Array:
    """A mask. Rows of weight 0 are left out, and so are those without any value, if rpart would drop them."""
    if training.weights is not None:
        return training.weights > 0
    blank = np.full(len(training), options.cart and options.missing == "surrogate")
    for column in training.values:
        if not blank.any():
            break
        blank &= np.isnan(column)
    return ~blank | blank.all()


def root_rows(training: Examples, chosen: Array) -> Rows:
    numbers = np.flatnonzero(chosen)
    keys = classes_in(training.labels)[numbers].astype(np.int64) << records.ROW_BITS | numbers
    return Rows(np.sort(keys), np.ones(len(numbers)))


def root_counts(schema: Schema, options: Options, training: Examples) -> Floats:
    """The weight in each class. A numeric target has one."""
    weights, kept = row_weights(options, training), rows_to_learn(options, training)
    classes = max(len(schema.classes), 1)
    return np.bincount(classes_in(training.labels), kept * weights if len(weights) else kept, classes).astype(float)


def table_of(schema: Schema, options: Options, training: Examples, threads: int = 1) -> Table:
    values = records.writable(training.values)
    rows = len(training)
    as_numbers = np.array([attribute.ranked and options.splits == "binary" for attribute in schema.attributes], bool)
    arity = arity_of(schema)
    ranked = arity * as_numbers
    arity -= ranked
    ordered = arity == 0
    # A nominal attribute needs a sorted list only to find its commonest value.
    has_list = ordered | np.isnan(values).any(axis=1) if options.missing in FILLING else ordered

    observed = options.thresholds == "observed"
    needs_values = ordered & (observed or options.c45)
    distinct = [np.empty(0)] * len(arity)
    wanted = np.flatnonzero(needs_values).tolist()
    for attribute, found in zip(wanted, each(lambda a: _distinct(values[a]), wanted, threads), strict=True):
        distinct[attribute] = found
    # C4.5's absolute tolerances shrink with a column of tiny range, so that its unit does not matter.
    scale = np.array([min(1.0, (d[-1] - d[0]) / 0.01) if options.c45 and len(d) else 0.0 for d in distinct])
    many_valued = ~ordered & (MANY_VALUES * rows - np.array([len(a.values) for a in schema.attributes]) <= EPSILON)
    whole = np.arange(rows + 2.0)
    class_weights = _scoring_weights(schema, options, training)
    return Table(
        values=values,
        targets=np.array(training.labels, np.float64) if schema.target.numeric else np.empty(0),
        weights=row_weights(options, training),
        arity=arity,
        ranked=ranked,
        listed=np.where(has_list, np.cumsum(has_list) - 1, NONE),
        slots=_slots(values, arity),
        observed=np.concatenate([np.empty(0), *(distinct if observed else [])]),
        first_observed=np.cumsum([0, *map(len, distinct)]),
        gap=C45_GAP * scale,
        close=np.array([_ranks_within(d, C45_GAP * s) for d, s in zip(distinct, scale, strict=True)], np.int64),
        slack=EPSILON * scale,
        averaged=~many_valued | many_valued.all(),
        costs=by_name(options.costs, schema.names, "costs"),
        class_weights=class_weights,
        class_weighted=bool((class_weights != 1).any()),
        xlogx=whole * np.log2(np.maximum(whole, 1)),
        critical=_critical_values(options.significance),
    )


def _slots(values: Floats, arity: Array) -> Slots:
    nominal = np.flatnonzero(arity)
    codes = np.empty((len(nominal), values.shape[1]), np.uint8)
    unknown = np.minimum(arity[nominal, None], records.WIDE_CODE)
    for batch in column_batches(*codes.shape):
        np.fmin(values[nominal[batch]], unknown[batch], out=codes[batch], casting="unsafe")
    first, wide = np.append(0, np.cumsum(arity[nominal] + 1)), bool((arity >= records.WIDE_CODE).any())
    return Slots(np.ascontiguousarray(codes.T), first, nominal, values, wide)


def _scoring_weights(schema: Schema, options: Options, training: Examples) -> Floats:
    if schema.target.numeric:
        return np.ones(1)
    counts = root_counts(schema, options, training)
    weights = altered_weights(class_weights_of(schema, options, counts), cost_matrix(schema, options), counts)
    if options.cart and training.weights is not None:  # their unit must not matter, so the average row gets 1
        return weights / training.weights[training.weights > 0].mean()
    return weights


def _distinct(column: Floats) -> Floats:
    values = np.unique(column, equal_nan=True)
    return values[~np.isnan(values)]


def _ranks_within(distinct: Floats, gap: float) -> int:
    if gap == 0 or not (distinct[:-1] + gap >= distinct[1:]).any():
        return 0
    return int((np.searchsorted(distinct, distinct + gap, "right") - np.arange(len(distinct))).max()) - 1


def _critical_values(significance: float | None) -> Floats:
    if significance is None:
        return np.empty(0)
    # With no degree of freedom, p is 1.
    return np.append(
        0.0 if significance == 1 else np.inf, scipy.special.chdtri(np.arange(1, TABLED_FREEDOM), significance)
    )
