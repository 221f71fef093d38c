"""Many trees: bagging and boosting, a round at a time."""

import math
from dataclasses import replace

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dtviz.analysis.dataset import Dataset
from dtviz.analysis.evaluate.metric import metric_of
from dtviz.analysis.teach.ensemble import Ensemble, Round
from dtviz.analysis.teach.vote_map import VoteMap, vote_map
from dtviz.engine.tree import ROOT, Place
from dtviz.i18n import InputError, Message, msg, plural
from dtviz.render.charts.many_trees import map_chart, rounds_chart
from dtviz.render.panels.arithmetic import as_printed, equals
from dtviz.ui.frame.widgets import show_chart, working
from dtviz.ui.state.cache import cached
from dtviz.ui.state.session import session
from dtviz.ui.state.study import Shown, Study
from dtviz.ui.state.words import language, md, t
from dtviz.ui.steps import stage
from dtviz.ui.steps.stage import said, show
from dtviz.ui.steps.stepper import HEIGHT, current_step, stepper
from dtviz.ui.tree.canvas import tree_view

ROUNDS, FEWER_ROUNDS, MANY_ROWS = 20, 10, 20_000
CURVE = 190  # pixels of height
# The keys appear in links, so they never change.
KINDS = {
    "bagging": msg("Bagging"),
    "stumps": msg("Boosting of one-test trees"),
    "boosting": msg("Boosting of your trees"),
}
IDEAS = {
    "bagging": msg(
        "Each round draws the training rows afresh, with replacement, and learns a tree from them. "
        "The trees differ, and together they are steadier than any one of them."
    ),
    "boosting": msg(
        "Each round learns a tree from weighted rows. The rows that it gets wrong weigh more in the next round, "
        "and the trees vote with a say that grows as their error falls."
    ),
}


def part(study: Study, toolbar: DeltaGenerator) -> None:
    kind = "bagging"
    if not study.model.schema.target.numeric:
        with toolbar:
            kind = _kind()
    try:
        with working(t("Growing many trees…")):
            ensemble = _ensemble(study.shown, kind)
            plane, lines = _map(ensemble, study.dataset), _lines(ensemble, study.shown, study.dataset)
    except InputError as error:
        show(said(error.message))
        return
    series, number = f"{study.identity}:{kind}", current_step(len(ensemble.rounds))
    model = ensemble.rounds[number - 1].model if number else None
    shown = Shown(model, model.tree, f"{series}:{number}") if model else study.shown

    left, panel = stage.tree_and_panel(1.05)
    with left:
        tree_view(shown, stage.canvas("many-tree", CURVE + HEIGHT + 2 * stage.GAP, low=True))
        show_chart("steps-rounds", rounds_chart, lines, study.metric, number, height=CURVE)
        stepper(series, number, len(ensemble.rounds))
    with panel:
        with st.container(key="steps-round"):
            if number:
                _round(study, ensemble, number)
            else:
                start = msg("On the left is your one tree. Go forward for the first round.")
                show(stage.title(t(KINDS[kind])), said(IDEAS[ensemble.method]), said(start, role="reason"))
        if plane:
            show(said(*_about_the_map(ensemble, number), role="note"))
            show_chart("steps-map", map_chart, ensemble, plane, study.dataset.training.examples.labels, number)
    if number:
        figures = {t(name): study.metric.text(line[number - 1], language()) for name, line in lines.items()}
        with st.container(key="steps-below"):
            show(stage.comparison([t(study.metric.name)], [figures]))


def _kind() -> str:
    view = session().view
    kind = view.ensemble if view.ensemble in KINDS else "bagging"

    def choose(chosen: str) -> None:
        session().view.ensemble = chosen
        session().view.step = None

    names = {name: t(title) for name, title in KINDS.items()}
    stage.menu(md("Method"), names, "steps-ensemble", str(kind), choose)
    return str(kind)


@cached
def _ensemble(shown: Shown, kind: str) -> Ensemble:
    """Choices made by hand belong to one tree, and would make all these alike."""
    from dtviz.analysis.teach.many_trees import ensemble_of  # with scikit-learn, which is slow to load

    options = replace(shown.model.options, choices=())
    if kind == "stumps":
        options = replace(options, max_depth=1, max_leaves=None, pruning="none")
    rounds = ROUNDS if len(shown.model.history.training) <= MANY_ROWS else FEWER_ROUNDS
    return ensemble_of("bagging" if kind == "bagging" else "boosting", shown.model, options, rounds)


@cached
def _map(ensemble: Ensemble, dataset: Dataset) -> VoteMap | None:
    return vote_map(ensemble, dataset.training.examples)


@cached
def _lines(ensemble: Ensemble, shown: Shown, dataset: Dataset) -> dict[Message, list[float]]:
    metric = metric_of(shown.model)
    alone, together = ensemble.curve(dataset.training.examples, metric)
    if not (held := dataset.test or dataset.validation):
        return {msg("One tree, training"): alone, msg("Together, training"): together}
    rows = msg("test") if dataset.test else msg("validation")
    if not dataset.test and ensemble.rounds[0].model.options.pruning == "reduced_error":
        rows = msg("{name} (optimistic)", name=rows)
    held_alone, held_together = ensemble.curve(held.examples, metric)
    return {
        msg("Together, training"): together,
        msg("One tree, {rows}", rows=rows): held_alone,
        msg("Together, {rows}", rows=rows): held_together,
    }


def _round(study: Study, ensemble: Ensemble, number: int) -> None:
    this = ensemble.rounds[number - 1]
    numeric = ensemble.schema.target.numeric
    root = stage.pictures(study, study.shown.scores(Place(ROOT)))
    rows = root.weighed(this.weights, None if numeric else this.wrong)
    words = _drawn(this, numeric) if ensemble.method == "bagging" else _boosted(ensemble, number)
    show(stage.title(t("Round {number} of {rounds}", number=number, rounds=len(ensemble.rounds))), rows, words)


def _drawn(this: Round, numeric: bool) -> str:
    left_out = this.weights == 0
    drawn = msg(
        "{rows} draws gave {different} different rows, and left out {rest}.",
        rows=len(left_out),
        different=int((~left_out).sum()),
        rest=int(left_out.sum()),
    )
    if numeric:
        return said(drawn, msg("Together, the trees predict the mean of their answers."), role="reason")
    wrong, unseen = int(this.wrong[left_out].sum()), int(left_out.sum())
    error = msg(
        "Error on the rows left out = {wrong}/{unseen} = {error:.4f}.",
        wrong=wrong,
        unseen=unseen,
        error=wrong / (unseen or 1),
    )
    return said(drawn, *[error] * bool(unseen), msg("Every tree has a say of 1."), role="reason")


def _boosted(ensemble: Ensemble, number: int) -> str:
    this, classes = ensemble.rounds[number - 1], len(ensemble.schema.classes)
    if this.error == 0:
        done = msg("This tree gets every training row right, so no row gains weight and boosting stops.")
        advice = [msg("Switch pruning on, or boost one-test trees.")] * (number == 1)
        return said(done, *advice)
    wrong, total, error = float(this.weights[this.wrong].sum()), len(this.weights), as_printed(this.error)
    printed_say = math.log((1 - error) / error * (classes - 1)) if error else math.nan
    figures = {"error": this.error, "say": this.say, "factor": math.exp(this.say)}
    lines = [
        plural(
            "Error ε = weight of the {n} wrong row / all weight = {wrong:.4f}/{total} {sign} {error:.4f}",
            "Error ε = weight of the {n} wrong rows / all weight = {wrong:.4f}/{total} {sign} {error:.4f}",
            int(this.wrong.sum()),
            wrong=wrong,
            total=total,
            sign=equals(as_printed(wrong) / total, this.error),
            **figures,
        ),
        msg(
            "Say α = ln((1 − ε)/ε){more} = ln({right:.4f}/{error:.4f}){more} {sign} {say:.4f}",
            more=f" + ln {classes - 1}" if classes > 2 else "",
            right=1 - this.error,
            sign=equals(printed_say, this.say),
            **figures,
        ),
    ]
    after = msg("The wrong rows' weights are multiplied by exp(α) ≈ {factor:.2f}, and all are scaled back.", **figures)
    if number == len(ensemble.rounds) and number not in (ROUNDS, FEWER_ROUNDS):
        after = msg("The next tree does no better than chance, so boosting stops.")
    heaviest = msg("The heaviest row weighs {weight:.1f} times the average.", weight=float(np.max(this.weights)))
    return "".join(said(line, role="sum") for line in lines) + said(*[heaviest] * (number > 1), after, role="note")


def _about_the_map(ensemble: Ensemble, number: int) -> list[Message]:
    if not number:
        return [msg("The training rows, by the two attributes that the trees use most.")]
    shading = [msg("Shading is what the trees so far say together, and a dot's size is the row's weight.")]
    others = msg("The other attributes are held at their middle or commonest value.")
    return shading + [others] * (len(ensemble.schema.attributes) > 2)
