"""The attributes' scores at a node, as bars."""

from typing import NamedTuple

import altair as alt
import pandas as pd

from dtviz.analysis.explain.candidates import ranking
from dtviz.analysis.explain.scores import NodeScores
from dtviz.engine import Excluded
from dtviz.engine.conditions import threshold_text
from dtviz.engine.splits import Threshold
from dtviz.i18n import Language
from dtviz.render.charts.common import ACCENT, GREY, Chart, layered, names_axis, room_for_labels, rows_of, styled
from dtviz.render.labels import harmless
from dtviz.render.palette import Palette

ROLES = {"chosen": ACCENT, "candidate": GREY, "excluded": GREY + "55"}


class GainBar(NamedTuple):
    attribute: int
    name: str
    score: float
    label: str
    role: str
    note: str


def gain_bars(node: NodeScores, most: int, t: Language) -> list[GainBar]:
    """The `most` best attributes at a node, by the criterion in use."""
    ranked = ranking(node)
    bars = []
    shown = ranked[:most] if node.chosen in (None, *ranked[:most]) else [*ranked[: most - 1], node.chosen or 0]
    for position in shown:
        test = node.scores[position]
        name = harmless(node.candidate_name(position, t))
        why = node.why_excluded(position)
        scored = test["excluded"] in (Excluded.NO, Excluded.BELOW_AVERAGE) or test["score"] > 0
        figure = t.number(test["score"], node.decimals) if scored else ""
        mark = " ✓" if position == node.chosen else f"  {_short_reason(test['excluded'], t)}" if why else ""
        if position == node.chosen and (cut := node.threshold(position)):
            tested = node.tree.test(node.place.node)
            # A raised subtree keeps the threshold that was best for fewer rows.
            if isinstance(tested, Threshold) and tested.value != cut.value:
                mark += " " + t("tested at {value}", value=threshold_text(node.model.schema, tested, t))
        role = "chosen" if position == node.chosen else "excluded" if why else "candidate"
        note = t(why) if why else figure
        bars.append(GainBar(position, name, float(test["score"]), (figure + mark).strip(), role, note))
    return bars


def gains_chart(node: NodeScores, most: int, t: Language, palette: Palette, size: int = 12) -> Chart:
    """A click selects `attribute`."""
    frame = pd.DataFrame(gain_bars(node, most, t), columns=GainBar._fields)
    title = t(node.criterion.label)
    top = frame["score"].max() or 1.0
    room = room_for_labels(frame["score"] / top, frame["label"], size)
    base = alt.Chart(rows_of(frame)).encode(
        y=alt.Y(
            "name:N",
            sort=None,
            title=None,
            axis=names_axis(size),
        ),
        x=alt.X("score:Q", title=title, scale={"domain": [0, top], "range": room, "nice": False}, axis=None),
        tooltip=[alt.Tooltip("name:N", title=t("Attribute")), alt.Tooltip("note:N", title=title)],
    )
    roles = {"domain": list(ROLES), "range": list(ROLES.values())}
    pick = alt.selection_point("pick", fields=["attribute"], toggle=False, clear=False)
    bar = base.mark_bar(cornerRadiusEnd=2, cursor="pointer", height={"band": 0.8 if len(frame) > 4 else 0.55})
    label = base.mark_text(align="left", dx=4).encode(alt.Text("label:N"))
    bar = bar.encode(color=alt.Color("role:N", scale=roles, legend=None)).add_params(pick)
    return styled(layered(bar, label), t, palette, size)


def _short_reason(excluded: int, t: Language) -> str:
    return {
        Excluded.ALL_UNKNOWN: t("no values here"),
        Excluded.ONE_VALUE: t("one value here"),
        Excluded.FEW_ROWS: t("too few rows"),
        Excluded.PENALTY: t("lost to the penalty"),
        Excluded.BELOW_AVERAGE: t("gain below average"),
    }[Excluded(excluded)]
