"""A model as one HTML page, with no script and no outside request. All wording is here, and none in the template."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from heapq import nlargest
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from jinja2 import Environment

from dtviz.analysis.evaluate.measurement import Measurements
from dtviz.analysis.evaluate.metric import metric_of
from dtviz.analysis.explain.reasons import reasons
from dtviz.analysis.explain.scores import scores_at
from dtviz.engine.conditions import path_text
from dtviz.engine.model import Model
from dtviz.engine.rules.listing import Rule, rules_of
from dtviz.engine.tree import ROOT, Place, Tree
from dtviz.i18n import ENGLISH, InputError, Language, Message, msg
from dtviz.render.charts.common import Chart
from dtviz.render.charts.gains import ROLES, gain_bars
from dtviz.render.charts.size import Marker, SizeCurve, size_curve_chart
from dtviz.render.charts.thresholds import threshold_chart
from dtviz.render.export import picture
from dtviz.render.labels import amount
from dtviz.render.logic import Wording, formulas
from dtviz.render.palette import LIGHT
from dtviz.render.tree.footnote import footnote
from dtviz.render.tree.svg import to_svg
from dtviz.render.tree.unfolding import opening_folds, unfold_all
from dtviz.render.tree.view import PLAIN, NodeStyle, TreeLook

ROOM = 1040, 900  # pixels, for the tree
MOST_DRAWN = 2000  # nodes, in the whole tree under the fold
MOST_NODES = 6  # whose gains are shown
MOST_ATTRIBUTES = 10  # at each of them
MOST_RULES = 200
MOST_IN_FORMULAS = 30  # rules
TOOLS = {"sklearn": "scikit-learn", "weka": "Weka"}
_TEMPLATE = Environment(autoescape=True, trim_blocks=True).from_string(
    (Path(__file__).parent / "report.html.j2").read_text("utf-8")
)


@dataclass(frozen=True, eq=False)
class Report:
    """A saved model has no measurements and no curve."""

    title: str
    model: Model
    lead: Sequence[Message] = ()
    settings: Sequence[tuple[Message, str]] = ()
    measurements: Measurements | None = None
    curve: pd.DataFrame | None = None
    measured: Tree | None = None  # the tree that those two are of, which a refit has replaced
    style: NodeStyle = PLAIN


class _Table(NamedTuple):
    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    figures: Sequence[int] = ()  # the columns that hold numbers


class _Picture(NamedTuple):
    svg: str
    caption: str = ""
    folded: bool = False
    title: str = ""


class _Bars(NamedTuple):
    title: str
    caption: str
    bars: Sequence[tuple[str, float, str, str]]  # name, share of the longest, colour, label


Blocks = Iterator[str | _Table | _Picture | _Bars]


def to_report(report: Report, *, t: Language = ENGLISH) -> str:
    model = report.model
    sections = [
        ("accuracy", t(metric_of(model).name), _accuracy(report, t)),
        ("tree", t("The tree"), _tree(model, report.style, t)),
    ]
    if model.learned:
        sections += [("gains", t("Gains"), _gains(model, t)), ("curves", t("Curves"), _curves(report, t))]
    settings = _Table((t("Setting"), t("Value")), [(t(name), value) for name, value in report.settings])
    sections += [("rules", t("Rules"), _rules(model, t)), ("settings", t("Settings"), iter([settings]))]
    lead = [
        t("A decision tree from dtviz that predicts “{target}”.", target=model.schema.target.name),
        *([t("It was learned by {tool}.", tool=TOOLS[model.origin])] if model.origin in TOOLS else []),
        *map(t, report.lead),
    ]
    return _TEMPLATE.render(language=t.code, title=report.title, lead=lead, sections=sections)


def _accuracy(report: Report, t: Language) -> Blocks:
    if report.measurements is None:
        yield t("A saved model holds no training rows, so accuracies, gains and curves are left out.")
        return
    rows = [(t(one.name), one.text(t), t(one.explanation)) for one in report.measurements.all]
    fairest = report.measurements.headline
    rows.append((t(fairest.guess.name), fairest.metric.text(fairest.baseline, t), t(fairest.guess.explanation)))
    if fairest.r_squared is not None:
        rows.append(("R²", t.number(fairest.r_squared, 3), t(fairest.explanation)))
    yield _Table((t("Measure"), t("Value"), t("Rows")), rows, (1,))


def _tree(model: Model, style: NodeStyle, t: Language) -> Blocks:
    schema = model.schema
    tree = model.tree
    yield t("Nodes: {nodes}. Leaves: {leaves}. Depth: {depth}.", nodes=tree.size, leaves=tree.leaves, depth=tree.depth)
    if note := footnote(model, None, {}, t):
        yield note
    look = TreeLook(style=style)
    unfolded = opening_folds(schema, tree, *ROOM, t=t, type_size=9, look=look)
    whole = tree.size <= MOST_DRAWN and unfolded == unfold_all(tree)
    caption = "" if whole else t("The top of the tree: the whole is too large to be read on a page.")
    yield _Picture(to_svg(schema, tree, t=t, view=replace(look, unfolded=unfolded)), caption)
    if not whole and tree.size <= MOST_DRAWN:
        yield _Picture(to_svg(schema, tree, t=t, view=look), t("Show the whole tree"), folded=True)


def _gains(model: Model, t: Language) -> Blocks:
    tree = model.tree
    inner = np.flatnonzero(tree.inner).tolist()
    if len(inner) > MOST_NODES:
        yield t("At the {shown} tests with the most rows, of {all}.", shown=MOST_NODES, all=len(inner))
    if len(model.schema.attributes) > MOST_ATTRIBUTES:
        yield t("The best {shown} of {all} attributes are given.", shown=MOST_ATTRIBUTES, all=len(model.schema.names))
    for node in sorted(nlargest(MOST_NODES, inner, key=lambda node: tree.weight[node])) or [ROOT]:
        scores = scores_at(model, tree, Place(node))
        path = " › ".join(path_text(model.schema, tree, Place(node), t)) or t("the root")
        title = t("{criterion} at {path}", criterion=model.criterion.label, path=path)
        bars = gain_bars(scores, MOST_ATTRIBUTES, t)
        top = max((bar.score for bar in bars), default=0) or 1.0
        rows = [(bar.name, max(bar.score / top, 0), ROLES[bar.role], bar.label) for bar in bars]
        yield _Bars(title, t(reasons(scores)[0]), rows)


def _curves(report: Report, t: Language) -> Blocks:
    if not picture.can_convert():
        yield t("The curves are left out: they need the package vl-convert-python, which is not installed.")
        return
    model = report.model
    if report.curve is not None and report.measurements:
        measurements = report.measurements
        leaves = (report.measured or model.tree).leaves
        validated = measurements.validation and not model.options.cart  # CART's curve is its pruning path
        value = measurements.held.value
        if model.options.cart:
            value = float(np.interp(leaves, report.curve["leaves"], report.curve["validation"].fillna(value)))
        marker = Marker(t("This tree"), leaves, value, pruned=model.options.pruning != "none")
        held_out = msg("Validation") if validated else msg("Cross-validation")
        curve = SizeCurve(report.curve, measurements.metric, held_out, with_errors=model.options.cart)
        title = t("{metric} against tree size", metric=measurements.metric.name)
        yield _chart(size_curve_chart(curve, [marker], t, LIGHT), 700, 280, title)
    root = scores_at(model, model.tree, Place(ROOT))
    if root.chosen is not None and root.threshold(root.chosen):
        yield _chart(threshold_chart(root, root.chosen, t, LIGHT), 700, 180, t("Every threshold tried at the root"))


def _chart(chart: Chart, width: int, height: int, title: str) -> _Picture:
    svg = picture.chart_svg(chart.to_dict(validate=False) | {"width": width, "height": height})
    return _Picture(svg, title=title)


def _rules(model: Model, t: Language) -> Blocks:
    schema = model.schema
    tree = model.tree
    try:
        rules = list(enumerate(rules_of(tree), 1))
    except InputError as error:
        yield t(error.message)
        return
    if tree.numeric:
        yield t("One rule for each leaf, with its mean, its training rows and their standard deviation.")
    else:
        yield t("One rule for each leaf, with its training rows and its accuracy on them.")
    if len(rules) > MOST_RULES:
        yield t("The {shown} rules with the most rows are listed, of {all}.", shown=MOST_RULES, all=len(rules))
        rules = nlargest(MOST_RULES, rules, key=lambda entry: entry[1].rows)
    word = Wording(schema, tree, t)
    rows = [(t.number(number), word(rule.conditions), *_rule_figures(model, rule, t)) for number, rule in rules]
    yield _Table(
        (t("Rule"), t("If"), t("Then"), t("Rows"), t("Spread") if tree.numeric else t("Accuracy")), rows, (3, 4)
    )
    if len(rules) <= MOST_IN_FORMULAS and not tree.numeric:
        yield from formulas(schema, tree, t=t).values()


def _rule_figures(model: Model, rule: Rule, t: Language) -> tuple[str, str, str]:
    tree = model.tree
    if tree.numeric:
        answer = amount(tree.mean[rule.place.node], t)
        fit = amount(tree.spread[rule.place.node], t)
    else:
        answer = model.schema.class_names[rule.label]
        fit = t.percent(rule.accuracy) if rule.rows else ""
    return answer, t.number(rule.rows), fit if rule.rows else "–"
