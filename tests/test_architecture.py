"""The rules of docs/architecture.md that import-linter cannot see."""

import ast
import re
import subprocess
import sys

import pytest

from dtviz.engine.kernels.records import NODE
from tests.paths import ROOT

RECORDS = {"nodes", "counts", "arity"}


def names_a_tree(expression):
    name = getattr(expression, "attr", getattr(expression, "id", ""))
    return bool(re.search(r"(^|_)(tree|grown|full)$", name))


def raw_reads(source):
    """The lines that read a tree's records rather than ask the tree."""
    lines = []
    for node in ast.walk(ast.parse(source)):
        by_field = isinstance(node, ast.Subscript) and getattr(node.slice, "value", None) in NODE.names
        whole = isinstance(node, ast.Attribute) and node.attr in RECORDS
        if (by_field or whole) and names_a_tree(node.value):
            lines.append(node.lineno)
    return lines


@pytest.mark.parametrize("source", ['tree["threshold"][0]', "model.tree.nodes", "history.grown.counts", "tree.arity"])
def test_a_raw_read_is_noticed(source):
    assert raw_reads(source) == [1]


def test_only_the_engine_reads_a_trees_records():
    paths = [path for folder in ("dtviz", "pages") for path in (ROOT / folder).rglob("*.py")]
    outside = [path for path in paths if ROOT / "dtviz" / "engine" not in path.parents]
    assert len(outside) > 100
    assert [f"{path}:{line}" for path in outside for line in raw_reads(path.read_text("utf-8"))] == []


@pytest.mark.slow
def test_the_first_view_loads_no_library_that_it_does_not_need():
    program = "import sys; from tests.ui.visit import visit; visit(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True, check=True)
    modules = set(loaded.stdout.split())
    assert "dtviz.ui.explore.charts" in modules
    assert not modules & {"sklearn", "scipy.stats", "scipy.special", "scipy.sparse", "vl_convert", "clevercsv"}


@pytest.mark.slow
def test_no_page_loads_scikit_learn_until_an_ensemble_is_asked_for():
    pages = "[visit(page) for page in ('data', 'steps', 'use')]; visit('evaluate', mode='trust')"
    program = f"import sys; from tests.ui.visit import visit; {pages}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True, check=True)
    modules = set(loaded.stdout.split())
    assert {"dtviz.ui.steps.many", "dtviz.ui.evaluate.stability", "dtviz.ui.use.rules"} <= modules
    assert not modules & {"sklearn", "scipy.stats"}
