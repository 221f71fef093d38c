import pandas as pd
import pytest

from dtviz.analysis.restaurant import TARGET, generated, will_wait
from tests.paths import SAMPLES


@pytest.mark.parametrize(("file", "rows"), [("restaurante.csv", 12), ("restaurante_gerado.csv", 500)])
def test_every_row_follows_the_concept(file, rows):
    table = pd.read_csv(SAMPLES / file)
    assert len(table) == rows
    assert [will_wait(row) for row in table.to_dict("records")] == list(table[TARGET] == "Sim")


@pytest.mark.parametrize(
    ("wait", "yes", "waits"),
    [
        (">60", "Bar Reserva Sex/Sab Chuva", False),
        ("0-10", "Alternativa Faminto", True),
        ("30-60", "", False),
        ("30-60", "Bar", True),
        ("30-60", "Reserva", True),
        ("30-60", "Alternativa Bar Reserva", False),
        ("30-60", "Alternativa Sex/Sab", True),
        ("10-30", "Alternativa", True),
        ("10-30", "Faminto", True),
        ("10-30", "Faminto Alternativa", False),
        ("10-30", "Faminto Alternativa Chuva", True),
    ],
)
def test_each_leaf_of_a_full_restaurant(wait, yes, waits):
    row = dict.fromkeys(["Alternativa", "Bar", "Sex/Sab", "Faminto", "Chuva", "Reserva"], "Não")
    assert will_wait(row | dict.fromkeys(yes.split(), "Sim") | {"Pessoas": "Cheio", "EstimativaEspera": wait}) is waits


def test_the_sample_is_the_seeded_draw_with_the_textbooks_columns_and_values():
    sample, textbook = (pd.read_csv(SAMPLES / name) for name in ("restaurante_gerado.csv", "restaurante.csv"))
    assert sample.equals(generated())
    assert [(name, set(sample[name])) for name in sample] == [(name, set(textbook[name])) for name in textbook]
