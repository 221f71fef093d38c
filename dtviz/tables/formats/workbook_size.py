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
from dtviz.watching import check_in

_SPARSE_AREA, _SPARSE_SHARE = 5_000_000, 0.01
_SMALLEST_ODS_CELL = len('<table:table-cell office:value-type="float" office:value="0"/>')
_DOCUMENTS = {"word/document.xml": "DOCX", "ppt/presentation.xml": "PPTX", "xl/workbook.bin": "XLSB"}
Attributes = dict[str, str]


@dataclass
class SheetSize:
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


def measure(data: bytes) -> tuple[str, dict[str, SheetSize]]:
    """The format, xlsx or ods, and each sheet's extent by name."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        _check_unpacked(archive)
        names = set(archive.namelist())
        if "xl/workbook.xml" in names:
            return "xlsx", _xlsx_sizes(archive)
        if "mimetype" in names and b"opendocument.spreadsheet" in archive.read("mimetype"):
            sizes = _ods_sizes(archive)
            for size in sizes.values():  # all the sheets of an ods file are loaded together
                size.check()
            limits.check_unpacked(sum(size.text + size.rows * size.columns for size in sizes.values()))
            return "ods", sizes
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
            check_in()


def _elements(archive: zipfile.ZipFile, member: str, wanted: str) -> list[Attributes]:
    found: list[Attributes] = []

    def start(name: str, attributes: Attributes) -> None:
        if _local(name) == wanted:
            found.append({_local(key): value for key, value in attributes.items()})

    _scan(archive, member, start)
    return found


def _xlsx_sizes(archive: zipfile.ZipFile) -> dict[str, SheetSize]:
    members = {name.lower(): name for name in archive.namelist()}
    relations = _elements(archive, "xl/_rels/workbook.xml.rels", "Relationship")
    paths = {item["Id"]: posixpath.join("/xl", item["Target"].removeprefix("xl/"))[1:].lower() for item in relations}
    lengths = _shared_lengths(archive, members["xl/sharedstrings.xml"]) if "xl/sharedstrings.xml" in members else []
    measured: dict[str, SheetSize] = {}
    sizes = {}
    for sheet in _elements(archive, "xl/workbook.xml", "sheet"):
        if member := members.get(paths.get(sheet["id"], "")):
            if member not in measured:
                measured[member] = _xlsx_size(archive, member, SheetSize(sheet["name"]), lengths)
            sizes[sheet["name"]] = measured[member]
    return sizes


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


def _xlsx_size(archive: zipfile.ZipFile, member: str, size: SheetSize, lengths: list[int]) -> SheetSize:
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
            size.filled += 1
            if row > size.rows:
                size.rows = row
            if column > size.columns:
                size.columns = column
        elif name == "row":
            row, column = int(attributes.get("r", row + 1)), 0

    def text(characters: str) -> None:
        if shared and in_value and characters.isdigit():
            size.text += lengths[int(characters)]

    _scan(archive, member, start, text if max(lengths, default=0) > 32 else None)
    return size


def _ods_sizes(archive: zipfile.ZipFile) -> dict[str, SheetSize]:
    sizes: dict[str, SheetSize] = {}
    size = SheetSize("")
    row = column = 0
    rows = columns = 1  # how many times the current row and cell are repeated

    def start(name: str, attributes: Attributes) -> None:
        nonlocal size, row, column, rows, columns
        if name in ("table:table-cell", "table:covered-table-cell"):
            columns = abs(int(attributes.get("table:number-columns-repeated", 1)))
            column += columns
            if any(key.startswith("office:") or key == "table:formula" for key in attributes):
                size.rows, size.columns = row, max(size.columns, column)
                size.filled += rows * columns
                # A repeated cell counts as the smallest that could be written out.
                size.text += rows * columns * (_SMALLEST_ODS_CELL + len(attributes.get("office:string-value", "")))
        elif name == "text:s":
            size.text += rows * columns * abs(int(attributes.get("text:c", 1)))
        elif name == "table:table-row":
            rows = abs(int(attributes.get("table:number-rows-repeated", 1)))
            row, column = row + rows, 0
        elif name == "table:table":
            sheet = attributes.get("table:name", "")
            size, row = sizes.setdefault(sheet, SheetSize(sheet)), 0

    def text(characters: str) -> None:
        if not characters.isspace():
            size.text += rows * columns * len(characters)

    _scan(archive, "content.xml", start, text)
    return sizes
