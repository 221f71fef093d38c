"""Text -> categories, with one spelling for each."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from dtviz.i18n import msg, plural
from dtviz.tables.cells import BLANK, Cells, Texts, texts_of, tidy
from dtviz.tables.notes import Note, excerpt
from dtviz.tables.numbers import Numbers

_LISTED = 5


def categorical(cells: Cells, spellings: Texts) -> pd.Categorical:
    """The rows under the spelling given for each text, with categories in order of first appearance."""
    merged = spellings.dictionary_encode()
    codes = cells.spread(merged.indices.to_numpy(), BLANK)
    order = pd.unique(codes[codes != BLANK])
    rank = np.full(len(merged.dictionary) + 1, BLANK, np.int32)
    rank[order] = np.arange(len(order))
    return pd.Categorical.from_codes(rank[codes], pd.Index(pd.array(merged.dictionary.take(order), dtype="str")))


def merge_case(cells: Cells, name: str, notes: list[Note]) -> Texts:
    """For each text, the commonest of the spellings that differ from it only in case; the first on a tie."""
    folded = pc.utf8_lower(cells.texts).dictionary_encode()
    if len(folded.dictionary) == len(cells.texts):
        return cells.texts
    group, seen = folded.indices.to_numpy(), pd.unique(cells.codes[cells.filled])
    ranked = seen[np.argsort(-cells.counts[seen], kind="stable")]
    winner = ranked[np.unique(group[ranked], return_index=True)[1]][group]
    spellings, changed = cells.texts.take(winner), np.flatnonzero(winner != np.arange(len(winner)))
    if merges := tuple(
        msg("“{old}” as “{new}”", old=excerpt(old), new=excerpt(new))
        for old, new in zip(*(t.take(changed[:_LISTED]).to_pylist() for t in (cells.texts, spellings)), strict=True)
        if old != new
    ):
        more = (plural("{n} more", "{n} more", len(changed) - _LISTED),) if len(changed) > _LISTED else ()
        message = msg("In “{name}”, letter case was ignored, reading {merges}.", name=name, merges=merges + more)
        notes.append(Note(message, "keep_case", name, warning=True))
    return spellings


def respell(cells: Cells, spellings: Texts, known: tuple[str, ...], decimal: str, keep_case: bool) -> Texts:
    """For each text, the model's category that it stands for, or else its entry in `spellings`."""
    exact = {tidy(value): value for value in reversed(known)}
    folded = {} if keep_case else {tidy(value).lower(): value for value in reversed(known)}
    # A spreadsheet turns the category 1 into 1.0, and 007 into 7.
    model = Cells.of(texts_of(exact))
    numbers = pd.Series(model.texts.to_pylist(), Numbers.of(model).point)
    by_number = numbers[np.abs(numbers.index) < 2**53].groupby(level=0).filter(lambda same: len(same) == 1).to_dict()
    values = Numbers.of(cells).under(decimal).tolist()
    return texts_of(
        exact.get(text) or folded.get(text.lower()) or exact.get(by_number.get(value)) or spelling  # type: ignore[arg-type]
        for text, value, spelling in zip(cells.texts.to_pylist(), values, spellings.to_pylist(), strict=True)
    )
