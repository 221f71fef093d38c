"""A numeric target's predictions against its actual values."""

import altair as alt
import numpy as np
import pandas as pd

from dtviz.i18n import Language
from dtviz.render.charts.common import ACCENT, GREY, Chart, layered, rows_of, styled
from dtviz.render.labels import shortened
from dtviz.render.palette import Palette
from dtviz.schema import Floats

MOST_DOTS = 2000
LONGEST_NAME = 40


def predicted_chart(
    actual: Floats, predicted: Floats, target: str, t: Language, palette: Palette, size: int = 12
) -> Chart:
    """Both axes have one scale, so a perfect prediction lies on the diagonal. A leaf's rows form a level line."""
    dots = pd.DataFrame({"actual": actual, "predicted": predicted})
    if len(dots) > MOST_DOTS:
        dots = dots.sample(MOST_DOTS, random_state=0)
    ends = [float(dots.to_numpy().min()), float(dots.to_numpy().max())]
    scale = {"domain": ends, "nice": False, "padding": 10}
    name = shortened(target, LONGEST_NAME)
    x = alt.X("actual:Q", title=t("{name}, actual", name=name), scale=scale, axis={"tickCount": 6})
    y = alt.Y("predicted:Q", title=t("{name}, predicted", name=name), scale=scale, axis={"tickCount": 6})
    tips = [
        alt.Tooltip("actual:Q", title=t("Actual"), format=",.6~r"),
        alt.Tooltip("predicted:Q", title=t("Predicted"), format=",.6~r"),
    ]
    diagonal = alt.Chart({"values": [{"actual": end, "predicted": end} for end in ends]})
    opacity = float(np.clip(8 / np.sqrt(len(dots)), 0.2, 0.8))
    layers = [
        diagonal.mark_line(color=GREY, strokeDash=[4, 3], strokeWidth=1.5).encode(x, y),
        alt.Chart(rows_of(dots)).mark_circle(color=ACCENT, size=45, opacity=opacity).encode(x, y, tooltip=tips),
    ]
    return styled(layered(*layers), t, palette, size)
