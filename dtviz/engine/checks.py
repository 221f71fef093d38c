"""What the learner refuses to learn from."""

from itertools import compress

import numpy as np

from dtviz.engine.kernels.records import ROW_MASK
from dtviz.engine.options import QUANTITY_REFUSES, Options
from dtviz.engine.threads import column_batches
from dtviz.engine.weights import checked_weights, refuse_strangers
from dtviz.i18n import InputError, msg
from dtviz.schema import Examples, Schema


def check_names(schema: Schema, options: Options) -> None:
    """For a whole table. A fold or a resample may well lack a class that the options name."""
    named = dict.fromkeys(name for actual, predicted, _ in options.error_costs for name in (actual, predicted))
    refuse_strangers("error_costs", [name for name in named if name not in schema.class_names])
    refuse_strangers("cutoff", [name for name in (options.cutoff or ())[:1] if name not in schema.class_names])
    attributes = dict(zip(schema.names, schema.attributes, strict=True))
    chosen = [(choice.attribute, choice.threshold) for choice in options.choices if choice.attribute is not None]
    refuse_strangers("choices", [name for name, _ in chosen if name not in attributes])
    for name, threshold in chosen:
        if threshold is not None and not attributes[name].ordered:
            raise InputError(msg("“{name}” is a category, so it cannot be given a threshold.", name=name))


def check_training(schema: Schema, options: Options, training: Examples) -> None:
    if len(training) >= ROW_MASK:
        raise InputError(msg("A tree can learn from at most {limit} rows.", limit=ROW_MASK - 1))
    for batch in column_batches(*training.values.shape):
        for attribute in compress(schema.attributes[batch], np.any(np.isinf(training.values[batch]), axis=1).flat):
            if attribute.ordered:
                fault = msg(
                    "The column “{name}” has an infinite value. Replace it, or leave it blank.", name=attribute.name
                )
                raise InputError(fault)
    if training.weights is not None:
        checked_weights(training.weights, len(training))
    if schema.target.numeric:
        _check_for_quantity(options)


def _check_for_quantity(options: Options) -> None:
    refused = [name for name, values in QUANTITY_REFUSES.items() if getattr(options, name) in values]
    refused += [name for name in ("class_weight", "error_costs", "cutoff", "significance") if getattr(options, name)]
    if refused:
        name = refused[0]
        fault = msg(
            "{name}={value} needs classes, and the target is a number.", name=name, value=repr(getattr(options, name))
        )
        raise InputError(fault)
