"""Weka's results for a table: NAME.csv and NAME.json, here or in the shared reference folder."""

import json

import pandas as pd
import pytest

from tests.paths import ROOT, SAMPLES, SHARED

LOCAL = ROOT / "tests" / "data" / "weka"


def names(folder):
    return sorted(path.stem for path in folder.glob("*.json"))


def load(name):
    folder = LOCAL if name in names(LOCAL) else SHARED / "reference"
    if not folder.is_dir():
        pytest.skip("the reference material in ../shared is absent")
    expected = json.loads((folder / f"{name}.json").read_text(encoding="utf-8"))
    path = next(path for path in (folder / f"{name}.csv", SAMPLES / f"{name}.csv") if path.exists())
    table = pd.read_csv(path, dtype=str, keep_default_na=False, na_values=[""])
    for column in table.columns.difference([*expected["nominal"], expected["target"]]):
        table[column] = table[column].map(float)
    return table.drop(columns=expected["target"]), table[expected["target"]], expected
