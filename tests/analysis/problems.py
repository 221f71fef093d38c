"""Tables to learn from many times."""

import time
from dataclasses import replace

import pandas as pd

from dtviz.analysis.dataset import Shares, dataset_of
from dtviz.analysis.evaluate.trials import Problem
from dtviz.analysis.evaluate.worker import Worker
from dtviz.engine.learner import learn, learn_from
from dtviz.engine.options import ID3
from dtviz.schema import Schema
from tests.paths import SAMPLES


def table_of(source):
    """A sample's name, or columns of which the last is the target."""
    return pd.read_csv(SAMPLES / f"{source}.csv") if isinstance(source, str) else pd.DataFrame(source)


def problem_of(source, preset=ID3, **options):
    table = table_of(source)
    schema = Schema.of(table.iloc[:, :-1], table.iloc[:, -1])
    return Problem(schema, schema.encode(table, table.iloc[:, -1]), replace(preset, **options))


def model_of(source, preset=ID3, **options):
    table = table_of(source)
    return learn(table.iloc[:, :-1], table.iloc[:, -1], replace(preset, **options))


def ready_worker(worker=None):
    worker = worker or Worker()
    while not worker.ready:
        worker.start()  # which does nothing while the kernels are being compiled
        time.sleep(0.1)
    return worker


def fitted(source, shares=None, preset=ID3, weight=None, numeric=False, **options):
    """A table parted as the app parts it, and the model of its training rows."""
    table = table_of(source)
    attributes = tuple(name for name in table.columns[:-1] if name != weight)
    dataset = dataset_of(table, attributes, table.columns[-1], shares or Shares(), weight=weight, numeric=numeric)
    held = dataset.validation and dataset.validation.examples
    return dataset, learn_from(dataset.schema, dataset.training.examples, replace(preset, **options), held)
