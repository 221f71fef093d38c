"""How a row compares with the rows below it: the evidence for titles, headers and rows of units."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dtviz.schema import Ints
from dtviz.tables.cells import ALWAYS_MISSING, BLANK, MISSING_AMONG_NUMBERS, Cells, Grid, Mask, among, texts_of
from dtviz.tables.columns import MOSTLY
from dtviz.tables.dates import Dates
from dtviz.tables.numbers import Numbers

_SAMPLE_ROWS = 200


@dataclass(eq=False)
class Survey:
    grid: Grid
    rows: Ints  # those that are not empty
    filled: Ints  # how many cells each row of the grid has filled

    @cached_property
    def usual(self) -> int:
        """The commonest number of filled cells; the larger on a tie."""
        counts = np.bincount(self.filled[self.rows])
        return int(np.flatnonzero(counts == counts.max())[-1])

    @cached_property
    def _sample(self) -> tuple[Mask, Mask]:
        """For the first rows, by column and row: which cells are numbers or dates, and which are other text."""
        samples = [column.take(self.rows[:_SAMPLE_ROWS]) for column in self.grid.columns]
        # All columns go through the rules together, since a table may have thousands.
        texts = [text for sample in samples for text in sample.texts.to_pylist()]
        ordered, text = _sort_out(Cells(np.arange(len(texts)), texts_of(texts), np.zeros(len(texts), bool)))
        cuts = np.cumsum([len(sample.texts) for sample in samples])[:-1]
        return tuple(  # type: ignore[return-value]
            np.array([sample.spread(part, False) for sample, part in zip(samples, np.split(mask, cuts), strict=True)])
            for mask in (ordered, text)
        )

    def _place(self, row: int) -> int:
        return min(int(np.searchsorted(self.rows, row)), _SAMPLE_ROWS - 1)

    def numeric_below(self, row: int) -> Mask:
        """Which columns hold mostly numbers or dates below the row."""
        ordered, text = (mask[:, self._place(row) + 1 :].sum(axis=1) for mask in self._sample)
        return (ordered > 0) & (ordered >= MOSTLY * (ordered + text))

    def text_above_numbers(self, row: int) -> Mask:
        return self._sample[1][:, self._place(row)] & self.numeric_below(row) & ~self.recurs(row)

    def recurs(self, row: int) -> Mask:
        """Which of the row's cells occur again further down their column, other than in a copy of the whole row."""
        below = [column.codes[row + 1 :] == column.codes[row] for column in self.grid.columns]
        return np.array([same.any() for same in below]) & self.cells_filled(row)

    def cells_filled(self, row: int) -> Mask:
        return np.array([column.codes[row] != BLANK for column in self.grid.columns])

    def like_data(self, row: int) -> Mask:
        """Which of the row's cells are numbers, dates or marks for missing, or recur."""
        return self.cells_filled(row) & ~self._sample[1][:, self._place(row)] | self.recurs(row)

    def repeats_below(self, row: int) -> bool:
        """Whether values repeat so much below the row that a row of data would have some that recur."""
        rows = self.rows[self.rows > row][:_SAMPLE_ROWS]
        return sum(2 * len(np.unique(column.codes[rows])) <= len(rows) for column in self.grid.columns) >= 2

    def quote(self, row: int) -> str:
        return ", ".join(filter(None, self.grid.row(row)))


def _sort_out(cells: Cells) -> tuple[Mask, Mask]:
    ordered = Numbers.of(cells).either
    if dates := Dates.of(cells.texts):
        ordered |= dates.any_format
    return ordered, ~ordered & ~among(cells.texts, ALWAYS_MISSING + MISSING_AMONG_NUMBERS)
