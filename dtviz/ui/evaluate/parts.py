"""Small pieces that the page's parts share."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import TypeVar

import streamlit as st

from dtviz.analysis.evaluate.cross_validation import CrossValidation
from dtviz.analysis.evaluate.measurement import has_choices
from dtviz.analysis.evaluate.metric import Baseline
from dtviz.engine.conditions import path_text
from dtviz.engine.model import Model
from dtviz.engine.options import Options
from dtviz.engine.tree import Place
from dtviz.i18n import msg, plural
from dtviz.render.labels import breakable
from dtviz.ui.frame import shell
from dtviz.ui.frame.widgets import Figure, segments
from dtviz.ui.state.study import Study
from dtviz.ui.state.words import language, t

T = TypeVar("T")

MOST_STEPS = 3  # conditions that name a place
SINGLE_LEAF = msg("The tree is a single leaf, so it uses no attribute.")


def choice(label: str, key: str, options: Mapping[T, str], usual: T) -> T:
    """A segmented control whose choice outlives a visit to another page, and is `usual` if it does not apply."""
    chosen: T = st.session_state.get(f"_{key}", usual)
    chosen = chosen if chosen in options else usual
    segments(
        label,
        options,
        key=key,
        shows=chosen,
        sets=lambda value: st.session_state.update({f"_{key}": value}),
    )
    return chosen


def sentence(*texts: str, name: str = "") -> None:
    st.html(f'<p class="sentence" data-name="{name}">{escape(" ".join(texts))}</p>')


def table(name: str, head: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    def cells(tag: str, texts: Sequence[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{breakable(text)}</{tag}>' for text in texts)}</tr>"

    body = "".join(cells("td", row) for row in rows)
    st.html(
        f'<div class="scores measures" data-name="{name}" tabindex="0">'
        f"<table><thead>{cells('th', head)}</thead><tbody>{body}</tbody></table></div>"
    )


def short_path(model: Model, place: Place) -> str:
    steps = path_text(model.schema, model.tree, place, language())
    return " › ".join(steps if len(steps) <= MOST_STEPS else ["…", *steps[-MOST_STEPS:]]) or t("the root")


def fit_to_window(key: str, less: int, at_least: int = 320) -> None:
    """Give the chart with this key the rest of the window's height, and the table beside it no more."""
    box = f'[data-testid="stLayoutWrapper"]:has(> .st-key-{key})'
    table = f".stHorizontalBlock:has(.st-key-{key}) .scores.measures"
    height = shell.rest_of_window(less, at_least)
    st.html(
        f"<style>{box} {{ flex: none; height: {height}; }} {table} {{ max-height: calc({height} + 2rem); }}</style>"
    )


def cross_validation_figure(result: CrossValidation, study: Study) -> Figure:
    name = result.metric.name_on["cross_validation"]
    return (
        t(msg("{name} (optimistic)", name=name) if has_choices(study.model.options) else name),
        result.metric.with_spread(result.value, result.spread, language()),
        t("Over all rows, with the standard deviation between the folds."),
    )


def repeated_method(options: Options) -> list[str]:
    """What each tree of a fold or trial does as the user's tree did, where that is not plain."""
    words = []
    if options.pruning == "reduced_error":
        words.append(t("Each tree holds back a third of its own rows to prune with."))
    elif options.pruning != "none":
        words.append(t("Each tree is pruned on its own training rows."))
    if options.max_leaves is not None:
        words.append(t(plural("Each has at most {n} leaf.", "Each has at most {n} leaves.", options.max_leaves)))
    if options.choices:
        words.append(t("Each repeats your choices by hand."))
    if options.cutoff:
        words.append(t("Each uses your cut-off."))
    if has_choices(options):
        words.append(t("You chose that with some of these rows in view, so the figures are optimistic."))
    return words


def baseline_figure(guess: Baseline, value: float) -> Figure:
    return t(guess.name), guess.metric.text(value, language()), t(guess.explanation)
