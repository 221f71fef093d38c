"""The concept behind Russell and Norvig's restaurant table, from which any number of rows can be drawn.

`python -m dtviz.analysis.restaurant sample_data/restaurante_gerado.csv` writes the sample.
"""

import sys
from collections.abc import Mapping
from random import Random

import pandas as pd

YES, NO = "Sim", "Não"
TARGET = "VaiEsperar"
SAMPLE_ROWS = 500
ATTRIBUTES = {
    "Alternativa": (YES, NO),
    "Bar": (YES, NO),
    "Sex/Sab": (YES, NO),
    "Faminto": (YES, NO),
    "Pessoas": ("Nenhuma", "Algumas", "Cheio"),
    "Preço": ("$", "$$", "$$$"),
    "Chuva": (YES, NO),
    "Reserva": (YES, NO),
    "Tipo": ("Francês", "Italiano", "Tailandês", "Hambúrguer"),
    "EstimativaEspera": ("0-10", "10-30", "30-60", ">60"),
}


def will_wait(row: Mapping[str, str]) -> bool:
    if row["Pessoas"] != "Cheio":
        return row["Pessoas"] == "Algumas"
    if row["EstimativaEspera"] == "30-60":
        return row["Sex/Sab"] == YES if row["Alternativa"] == YES else YES in (row["Reserva"], row["Bar"])
    if row["EstimativaEspera"] == "10-30":
        return row["Faminto"] == NO or row["Alternativa"] == NO or row["Chuva"] == YES
    return row["EstimativaEspera"] == "0-10"


def generated(rows: int = SAMPLE_ROWS, seed: int = 0) -> pd.DataFrame:
    """Independent, uniform values, each row classed by the concept."""
    draw = Random(seed).random  # the one stream that Python promises never to change
    drawn = [{name: values[int(draw() * len(values))] for name, values in ATTRIBUTES.items()} for _ in range(rows)]
    return pd.DataFrame([row | {TARGET: YES if will_wait(row) else NO} for row in drawn])


if __name__ == "__main__":
    generated().to_csv(sys.argv[1], index=False, lineterminator="\n")
