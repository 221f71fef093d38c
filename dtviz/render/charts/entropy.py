"""Charts that explain entropy."""

import altair as alt
import numpy as np
import pandas as pd

from dtviz.engine.measures import entropies
from dtviz.i18n import Language
from dtviz.render.charts.common import ACCENT, GREY, Chart, layered, rows_of, styled
from dtviz.render.labels import harmless
from dtviz.render.palette import Palette, colour_of
from dtviz.schema import Floats, Schema

MOST_BARS = 20


def entropy_chart(share: float, t: Language, palette: Palette, size: int = 12) -> Chart:
    """The entropy of two classes against the share of the first, with one share marked."""

    def points(shares: Floats) -> alt.Chart:
        frame = pd.DataFrame({"share": shares, "bits": entropies(np.column_stack([shares, 1 - shares]))})
        return alt.Chart(rows_of(frame)).encode(
            alt.X(
                "share:Q",
                title="p",
                scale={"domain": [0, 1]},
                axis={"values": [0, 0.25, 0.5, 0.75, 1], "format": ".0%"},
            ),
            alt.Y("bits:Q", title=t("Entropy (bits)"), scale={"domain": [0, 1]}, axis={"tickCount": 3}),
        )

    curve, here = points(np.linspace(0, 1, 201)), points(np.array([share]))
    marks = here.mark_rule(color=ACCENT, strokeDash=[3, 3]), here.mark_circle(color=ACCENT, size=260, opacity=1)
    return styled(layered(curve.mark_line(color=GREY, strokeWidth=3), *marks), t, palette, size)


def classes_chart(schema: Schema, shares: Floats, t: Language, palette: Palette, size: int = 12) -> Chart:
    """The share of each class."""
    names = list(map(harmless, schema.class_names))
    colours = [colour_of(schema.target, code) for code in range(len(shares))]
    frame = pd.DataFrame({"name": names, "share": shares, "colour": colours}).nlargest(MOST_BARS, "share")
    bars = alt.Chart(rows_of(frame)).encode(
        alt.X("name:N", title=harmless(schema.target.name), axis={"labelAngle": 0}),
        alt.Y("share:Q", title=t("Share of the rows"), axis={"format": ".0%", "tickCount": 3}),
    )
    coloured = bars.mark_bar().encode(alt.Color("colour:N", scale=None))
    return styled(layered(coloured, bars.mark_text(dy=-9).encode(alt.Text("share:Q", format=".0%"))), t, palette, size)
