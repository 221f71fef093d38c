"""Measures a zipped workbook before it is opened.

The workbook library holds a sheet as one dense rectangle, so a file of a few bytes could exhaust the memory.
"""

import io
import posixpath
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from xml.parsers import expat

from xlsxwriter.utility import xl_cell_to_rowcol, xl_rowcol_to_cell

from dtviz.i18n import msg
from dtviz.tables import limits
from dtviz.tables.notes import TableError, not_a_table

_SPARSE_AREA, _SPARSE_SHARE = 5_000_000, 0.01
_DOCUMENTS = {"word/document.xml": "DOCX", "ppt/presentation.xml": "PPTX", "xl/workbook.bin": "XLSB"}
Attributes = dict[str, str]


@dataclass
class Extent:
    """The rectangle from a sheet's corner to its last filled row and column."""

    sheet: str
    rows: int = 0
    columns: int = 0
    filled: int = 0
    text: int = 0  # characters, counting each use of a shared or repeated text

    def check(self) -> None:
        area = self.rows * self.columns
        if (area > _SPARSE_AREA or self.columns > limits.MAX_COLUMNS) and self.filled < _SPARSE_SHARE * area:
            fault = msg(
                "The sheet “{name}” is nearly empty but reaches {cell}, past the limit. Delete its far-away cells.",
                name=self.sheet,
                cell=xl_rowcol_to_cell(self.rows - 1, self.columns - 1),
            )
            raise TableError(fault, "sheet")
        limits.check_shape(self.rows, self.columns, limits.MARGIN_ROWS)
        limits.check_unpacked(self.text)


def measure(data: bytes) -> dict[str, Extent]:
    """Each sheet's extent, by name."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        _check_unpacked(archive)
        names = set(archive.namelist())
        if "xl/workbook.xml" in names:
            return _xlsx_extents(archive)
        if "mimetype" in names and b"opendocument.spreadsheet" in archive.read("mimetype"):
            extents = _ods_extents(archive)
            for extent in extents.values():  # all the sheets of an ods file are loaded together
                extent.check()
            limits.check_unpacked(sum(extent.text + extent.rows * extent.columns for extent in extents.values()))
            return extents
    raise not_a_table(next((kind for name, kind in _DOCUMENTS.items() if name in names), "ZIP"))


def _check_unpacked(archive: zipfile.ZipFile) -> None:
    limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
    size = 0
    for member in archive.infolist():
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise not_a_table("ZIP")
        member.file_size = 2 * limits.MAX_BYTES  # the declared size may be false
        with archive.open(member) as file:
            while block := file.read(2**20):
                limits.check_unpacked(size := size + len(block))


@cache
def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _scan(
    archive: zipfile.ZipFile,
    member: str,
    start: Callable[[str, Attributes], None],
    text: Callable[[str], None] | None = None,
) -> None:
    def refuse(*_: object) -> None:
        raise expat.ExpatError("a workbook declares no entities")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.CharacterDataHandler = start, text
    parser.EntityDeclHandler = refuse
    with archive.open(member) as file:
        while block := file.read(2**20):
            parser.Parse(block)


def _elements(archive: zipfile.ZipFile, member: str, wanted: str) -> list[Attributes]:
    found: list[Attributes] = []

    def start(name: str, attributes: Attributes) -> None:
        if _local(name) == wanted:
            found.append({_local(key): value for key, value in attributes.items()})

    _scan(archive, member, start)
    return found


def _xlsx_extents(archive: zipfile.ZipFile) -> dict[str, Extent]:
    members = {name.lower(): name for name in archive.namelist()}
    relations = _elements(archive, "xl/_rels/workbook.xml.rels", "Relationship")
    paths = {item["Id"]: posixpath.join("/xl", item["Target"].removeprefix("xl/"))[1:].lower() for item in relations}
    lengths = _shared_lengths(archive, members["xl/sharedstrings.xml"]) if "xl/sharedstrings.xml" in members else []
    measured: dict[str, Extent] = {}
    extents = {}
    for sheet in _elements(archive, "xl/workbook.xml", "sheet"):
        if member := members.get(paths.get(sheet["id"], "")):
            if member not in measured:
                measured[member] = _xlsx_extent(archive, member, Extent(sheet["name"]), lengths)
            extents[sheet["name"]] = measured[member]
    return extents


def _shared_lengths(archive: zipfile.ZipFile, member: str) -> list[int]:
    lengths = [0]

    def start(name: str, attributes: Attributes) -> None:
        if _local(name) == "si":
            lengths.append(0)
        elif "uniqueCount" in attributes:  # room is set aside for that many
            limits.check_unpacked(8 * int(attributes["uniqueCount"]))

    def text(characters: str) -> None:
        lengths[-1] += len(characters)

    _scan(archive, member, start, text)
    return lengths[1:]


@cache
def _column_number(letters: str) -> int:
    return xl_cell_to_rowcol(letters.upper() + "1")[1] + 1 if len(letters) <= 3 else 26 ** min(len(letters), 8)


def _xlsx_extent(archive: zipfile.ZipFile, member: str, extent: Extent, lengths: list[int]) -> Extent:
    row = column = 0
    shared = in_value = False

    def start(name: str, attributes: Attributes) -> None:
        nonlocal row, column, shared, in_value
        name = _local(name)
        in_value = name in ("v", "is")
        if name == "c":
            shared, column = attributes.get("t") == "s", column + 1
            if reference := attributes.get("r"):
                letters = reference.rstrip("0123456789")
                row, column = int(reference[len(letters) :]), _column_number(letters)
        elif in_value:
            extent.filled += 1
            if row > extent.rows:
                extent.rows = row
            if column > extent.columns:
                extent.columns = column
        elif name == "row":
            row, column = int(attributes.get("r", row + 1)), 0

    def text(characters: str) -> None:
        if shared and in_value and characters.isdigit():
            extent.text += lengths[int(characters)]

    _scan(archive, member, start, text if max(lengths, default=0) > 32 else None)
    return extent


def _ods_extents(archive: zipfile.ZipFile) -> dict[str, Extent]:
    extents: dict[str, Extent] = {}
    extent = Extent("")
    row = column = 0
    rows = columns = 1  # how many times the current row and cell are repeated

    def start(name: str, attributes: Attributes) -> None:
        nonlocal extent, row, column, rows, columns
        if name in ("table:table-cell", "table:covered-table-cell"):
            columns = abs(int(attributes.get("table:number-columns-repeated", 1)))
            column += columns
            if any(key.startswith("office:") or key == "table:formula" for key in attributes):
                extent.rows, extent.columns = row, max(extent.columns, column)
                extent.filled += rows * columns
                # A repeated cell counts as the smallest that could be written out.
                extent.text += rows * columns * (8 + len(attributes.get("office:string-value", "")))
        elif name == "text:s":
            extent.text += rows * columns * abs(int(attributes.get("text:c", 1)))
        elif name == "table:table-row":
            rows = abs(int(attributes.get("table:number-rows-repeated", 1)))
            row, column = row + rows, 0
        elif name == "table:table":
            sheet = attributes.get("table:name", "")
            extent, row = extents.setdefault(sheet, Extent(sheet)), 0

    def text(characters: str) -> None:
        if not characters.isspace():
            extent.text += rows * columns * len(characters)

    _scan(archive, "content.xml", start, text)
    return extents
