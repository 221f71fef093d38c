"""Cells before they have a kind. A column keeps each distinct text once, so that every rule runs once for it."""

import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dtviz.schema import Ints

Mask = NDArray[np.bool_]
Texts = Any  # a pyarrow array of strings

BLANK = -1
# Lower case, as marks are compared.
ALWAYS_MISSING = (
    *("?", "#n/a", "#n/d", "#div/0!", "#value!", "#valor!", "#ref!"),
    *("#name?", "#nome?", "#num!", "#núm!", "#null!", "#nulo!"),
)
MISSING_AMONG_NUMBERS = ("na", "n/a", "n/d", "nan", "null", "none", "-", "–", "—")
_UNTIDY = r"[^ -~]|^[ ']| $|  "


def tidy(text: str) -> str:
    """Trimmed, with single spaces, and one spelling for each accent."""
    return unicodedata.normalize("NFC", " ".join(text.replace("\ufeff", "").replace("\u200b", "").split()))


def texts_of(values: Iterable[str]) -> Texts:
    return pa.array(values, pa.large_string())


def matches(texts: Texts, pattern: str) -> Mask:
    return pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False)


def among(texts: Texts, marks: Iterable[str]) -> Mask:
    """Which texts are one of the marks, in any case."""
    return pc.is_in(pc.utf8_lower(texts), pc.utf8_lower(texts_of(marks))).to_numpy(zero_copy_only=False)


@dataclass(frozen=True, eq=False)
class Cells:
    codes: Ints  # for each row, a position in `texts`, or BLANK
    texts: Texts
    stored: Mask  # for each text, whether the file holds it as a number

    @classmethod
    def of(cls, column: Texts, clean: Callable[[str], str] = tidy) -> "Cells":
        encoded = pc.dictionary_encode(column)
        if isinstance(encoded, pa.ChunkedArray):
            encoded = encoded.combine_chunks()
        codes = encoded.indices.cast(pa.int32()).fill_null(BLANK).to_numpy()
        texts = encoded.dictionary.cast(pa.large_string()).fill_null("")
        if (untidy := matches(texts, _UNTIDY)).any():
            cleaned = texts_of([clean(text) for text in texts.filter(untidy).to_pylist()])
            merged = pc.replace_with_mask(texts, pa.array(untidy), cleaned).dictionary_encode()
            codes, texts = np.append(merged.indices.to_numpy(), np.int32(BLANK))[codes], merged.dictionary
        cells = cls(codes, texts, np.zeros(len(texts), bool))
        return cells.without(pc.equal(texts, "").to_numpy(zero_copy_only=False))

    def __getitem__(self, row: int) -> str:
        return "" if self.codes[row] == BLANK else self.texts[int(self.codes[row])].as_py()

    @property
    def filled(self) -> Mask:
        return self.codes != BLANK

    @property
    def counts(self) -> Ints:
        """How many rows hold each text."""
        return np.bincount(self.codes + 1, minlength=len(self.texts) + 1)[1:]

    def spread(self, values: NDArray[Any], blank: Any) -> NDArray[Any]:
        """A value for each row, given one for each text."""
        return np.append(values, np.array(blank, values.dtype))[self.codes]

    def first(self, chosen: Mask) -> int:
        """The first row that holds one of the chosen texts."""
        return int(self.spread(chosen, False).argmax())

    def without(self, unwanted: Mask) -> "Cells":
        """With the cells that hold these texts made blank."""
        if not unwanted.any():
            return self
        codes = np.where(unwanted, BLANK, np.cumsum(~unwanted) - 1).astype(np.int32)
        return Cells(self.spread(codes, BLANK), self.texts.filter(~unwanted), self.stored[~unwanted])

    def take(self, rows: Ints) -> "Cells":
        codes = self.codes[rows]
        if len(codes) * 8 < len(self.texts):  # a sample should not cost a pass over every text
            kept, codes = np.unique(np.append(codes, BLANK), return_inverse=True)
            return Cells(codes[:-1] - 1, self.texts.take(kept[1:]), self.stored[kept[1:]])
        taken = Cells(codes, self.texts, self.stored)
        return taken.without(taken.counts == 0)


@dataclass(frozen=True, eq=False)
class Grid:
    """Every line of a file or sheet, titles and blank ones included."""

    columns: list[Cells]
    first_line: int = 1
    widths: Ints | None = None  # how many cells each line of a text file has, blank ones included

    def row(self, row: int) -> list[str]:
        return [column[row] for column in self.columns]
