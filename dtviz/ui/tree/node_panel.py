"""A node in detail: its path, its outcome, the reasons, and one attribute's data or arithmetic."""

from collections.abc import Callable
from functools import partial
from html import escape

import numpy as np
import streamlit as st

from dtviz.analysis.explain.candidates import candidates, ranking
from dtviz.analysis.explain.held_out import ends_of, held_at
from dtviz.analysis.explain.pruning import pruning_at
from dtviz.analysis.explain.reasons import reasons
from dtviz.analysis.explain.scores import NodeScores
from dtviz.analysis.explain.working import working_of, working_of_test
from dtviz.engine.conditions import path_text
from dtviz.engine.tree import Place, Tree
from dtviz.i18n import InputError, msg, plural
from dtviz.render.charts.gains import gains_chart
from dtviz.render.charts.thresholds import threshold_chart
from dtviz.render.labels import amount
from dtviz.render.palette import colour_of
from dtviz.render.panels.arithmetic import arithmetic
from dtviz.schema import Schema
from dtviz.tables import read_threshold
from dtviz.ui.frame.widgets import bound, heading, segments, show_chart
from dtviz.ui.state.cache import cached
from dtviz.ui.state.session import session
from dtviz.ui.state.study import Study
from dtviz.ui.state.words import language, md, t
from dtviz.ui.tree.node_style import by_the_book
from dtviz.ui.tree.node_tables import rows_table, scores_table, surrogates
from dtviz.ui.tree.split import split_view

MOST_CLASSES, MOST_STEPS = 12, 30
SplitOn = Callable[[int, float | None], None]  # takes an attribute, and its threshold unless that is the best one
_ends_of = cached(ends_of)


def path_words(schema: Schema, tree: Tree, place: Place, last: int = MOST_STEPS) -> str:
    steps = path_text(schema, tree, place, language())
    steps = steps if len(steps) <= last else ["…", *steps[-last:]]
    return " › ".join(steps) or t("the root")


def path_of(node: NodeScores, last: int = MOST_STEPS) -> str:
    return path_words(node.model.schema, node.tree, node.place, last)


def gains(node: NodeScores, identity: str, most: int = 10, pickable: bool = True) -> None:
    """The chart of scores. A click on a bar picks the attribute that the panel is about."""
    on_pick = (lambda bar: _pick_attribute(node, identity, int(bar["attribute"]))) if pickable else None
    show_chart("gains", gains_chart, node, most, on_pick=on_pick)


def thresholds(node: NodeScores, attribute: int, key: str = "thresholds", height: int | str = 230) -> None:
    show_chart(key, threshold_chart, node, attribute, height=height)


def _pick_attribute(node: NodeScores, identity: str, attribute: int) -> None:
    st.session_state["_worked"] = (identity, node.place), attribute


def picked_attribute(node: NodeScores, identity: str) -> int | None:
    where, attribute = st.session_state.get("_worked", (None, None))
    return attribute if where == (identity, node.place) else None


def outcome(node: NodeScores) -> None:
    """The rows here by class with their entropy, or their mean with its spread."""
    words = language()
    target = node.model.schema.target
    parts = [f"<b>{t(plural('{n} row', '{n} rows', round(node.weight, 2)))}</b>"]
    if target.numeric:
        parts.append(t("mean {value}", value=amount(node.tree.mean[node.place.node], words)))
        parts.append(t("standard deviation {value}", value=amount(np.sqrt(node.impurity), words)))
    else:
        counts = node.class_counts
        commonest = np.argsort(-counts, kind="stable")[:MOST_CLASSES]
        parts += [
            f'<i class="swatch" style="background:{colour_of(target, code)}"></i>'
            f"{escape(target.names[code])}: {words.number(counts[code])}"
            for code in target.in_table_order
            if code in commonest and (counts[code] > 0 or len(counts) <= 3)
        ]
        parts += ["…"] * (int((counts > 0).sum()) > MOST_CLASSES)
        value = node.impurity_of(counts)
        by_gini = node.criterion.impurity == "gini"
        parts.append(f"Gini {words.number(value, 4)}" if by_gini else t("entropy {value:.4f}", value=value))
    st.html(f'<div class="classes">{" ".join(f"<span>{part}</span>" for part in parts)}</div>')


def _held_out(study: Study, node: NodeScores) -> None:
    """The same of rows that did not grow the tree. Nodes are chosen by hand here, so the test rows come last."""
    dataset = study.dataset
    if not (part := dataset.validation or dataset.test) or node.place.empty:
        return
    words = language()
    target = node.model.schema.target
    found = held_at(node.tree, part.examples, node.place.node, _ends_of)
    rows = round(found.weight, 2)
    title = plural("{n} test row", "{n} test rows", rows)
    if dataset.validation:
        title = plural("{n} validation row", "{n} validation rows", rows)
    parts = [f"<b>{t(title)}</b>"]
    if found.weight and target.numeric:
        parts.append(t("mean {value}", value=amount(found.mean, words)))
    elif found.weight:
        commonest = np.argsort(-found.rates, kind="stable")[:MOST_CLASSES]
        parts += [
            f'<i class="swatch" style="background:{colour_of(target, code)}"></i>'
            f"{escape(target.names[code])}: {words.percent(found.rates[code], 0)}"
            for code in target.in_table_order
            if code in commonest and (found.rates[code] > 0 or len(found.rates) <= 3)
        ]
    st.html(f'<div class="classes" data-name="held-out">{" ".join(f"<span>{part}</span>" for part in parts)}</div>')


def why(node: NodeScores) -> None:
    lines = [md(reason) for reason in reasons(node)]
    lines += [f"**{t('Pruning')}.** {md(decision)}" for decision in pruning_at(node)]
    with st.container(key="why"):
        st.markdown("  \n".join(lines))


def one_attribute(node: NodeScores, identity: str, split_on: SplitOn | None) -> None:
    """Its data or its arithmetic. Where the node can be changed, so can its threshold."""
    names = node.model.schema.names
    attribute = picked_attribute(node, identity)
    if attribute is None:
        attribute = ranking(node)[0] if node.chosen is None else node.chosen
    part = session().view.panel or ("arithmetic" if by_the_book() or session().page == "steps" else "data")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bound(
            st.selectbox,
            t("Attribute"),
            names,
            key="worked",
            shows=names[attribute],
            sets=lambda name: _pick_attribute(node, identity, names.index(name)),
        )
        segments(
            t("Show"),
            {"data": t("Data"), "arithmetic": t("Arithmetic")},
            key="panel",
            shows=part,
            sets=lambda chosen: setattr(session().view, "panel", chosen),
        )
    if reason := node.why_excluded(attribute):
        st.markdown(md("It cannot be tested here. {why}", why=reason))
    if part == "arithmetic":
        _arithmetic(node, attribute)
    if part == "data" or node.threshold(attribute):
        split_view(node, attribute, partial(split_on, attribute) if split_on else None)
    if split_on and attribute in candidates(node):
        _split_here(node, attribute, split_on)


def _arithmetic(node: NodeScores, attribute: int) -> None:
    working = working_of_test(node) if attribute == node.chosen else working_of(node, attribute)
    if not working.known.any() or working.uncut:
        return
    st.html(arithmetic(working, language()))
    notes = [] if node.model.schema.target.numeric else [t("Counts are in the order of the classes above.")]
    notes.append(t("≈ marks a sum whose figures are rounded."))
    if working.partly_known:
        notes.append(t("Only the rows whose value is known are counted."))
    if (node.class_weights != 1).any():
        notes.append(t("Counts are multiplied by the class weights."))
    st.caption(" ".join(notes))


def _split_here(node: NodeScores, attribute: int, split_on: SplitOn) -> None:
    column = node.model.schema.attributes[attribute]

    def typed() -> None:
        remark = None  # on how the text was read
        try:
            threshold = read_threshold(st.session_state["typed-threshold"], column, language())
            remark = threshold.remark
            if threshold.value is not None:
                node.check_threshold(attribute, float(threshold.value))
                split_on(attribute, float(threshold.value))
                session().notices += [remark] if remark else []
            st.session_state["typed-threshold"] = ""
        except InputError as error:
            fault = msg("{first} {second}", first=remark, second=error.message) if remark else error.message
            st.session_state["_threshold-fault"] = fault

    if column.ordered:
        label = md("Or type a threshold for {name}", name=column.name)
        st.text_input(label, key="typed-threshold", on_change=typed, width=320)
        if fault := st.session_state.pop("_threshold-fault", None):
            st.error(md(fault))
    elif attribute != node.chosen:
        label = md("Split on {test}", test=column.name)
        st.button(label, key="split-here", icon=":material/call_split:", on_click=partial(split_on, attribute, None))


def details(study: Study, node: NodeScores, identity: str, split_on: SplitOn | None = None) -> None:
    with st.container(key="details"):
        st.html(f'<h2 class="path" id="working">{escape(t("At {path}", path=path_of(node)))}</h2>')
        outcome(node)
        _held_out(study, node)
        why(node)
        if node.place.empty:
            return
        left, right = st.columns(2, gap="medium")
        with left:
            one_attribute(node, identity, split_on)
            surrogates(node.model.schema, node.tree, node.place)
        with right:
            heading(t("Every attribute"))
            scores_table(node)
            heading(t("Training rows here"))
            rows_table(study, node)
