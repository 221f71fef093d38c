import re

import pytest
import vl_convert

from dtviz import TreeClassifier, read_table
from dtviz.analysis.explain.scores import scores_at
from dtviz.engine.tree import ROOT, Place
from dtviz.i18n import ENGLISH
from dtviz.render.charts.thresholds import threshold_chart
from dtviz.render.palette import LIGHT


@pytest.mark.slow
@pytest.mark.parametrize(("cell", "tick"), [("{:02}:10", "09:00"), ("{} days", "10 days"), ("20{:02}", "2010")])
def test_the_axis_writes_values_as_a_branch_does(cell, tick):
    table = read_table(("x,y\n" + "".join(f"{cell.format(n)},{n // 3 % 2}\n" for n in range(4, 16))).encode())
    model = TreeClassifier().fit(table[["x"]], table["y"]).model_
    chart = threshold_chart(scores_at(model, model.tree, Place(ROOT)), 0, ENGLISH, LIGHT)
    assert tick in re.findall(r">([^<]+)</text>", vl_convert.vegalite_to_svg(chart.to_json()))
