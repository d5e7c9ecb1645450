"""Excel workbooks. Every visible sheet that has posts is read."""

import io
import itertools
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import IO, Any, NamedTuple

from lexicons.errors import GhotonaError
from stream.archives.blocks import BLOCK_ROWS, Block, cell_text, header_names, table_block
from stream.archives.columns import MAX_TITLE_ROWS, find_header, header_score
from stream.archives.sources import check_repetition, check_unpacking, check_whole

_EXCEL_ROWS = 1 << 20


class Sheet(NamedTuple):
    name: str
    height: int | None
    rows: Iterator[Sequence[Any]]


def xlsx_sheets(file: IO[bytes]) -> Iterator[Sheet]:
    import openpyxl
    from openpyxl.utils.escape import unescape

    with zipfile.ZipFile(file) as archive:
        if "[Content_Types].xml" not in archive.namelist():
            raise GhotonaError("It is a zip archive, but no Excel workbook. Unpack it, or save it as .xlsx or CSV.")
        size = sum(entry.file_size for entry in archive.infolist())
        check_unpacking(size, packed := sum(entry.compress_size for entry in archive.infolist()))
        check_whole(size)
    characters = 0

    def text(cell: str) -> str:
        nonlocal characters
        check_repetition(characters := characters + len(cell), packed)
        return unescape(cell).replace("\r\n", "\n")

    warnings.filterwarnings("ignore", module="openpyxl")  # they are about styles, which are not read
    for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
        if sheet.sheet_state == "visible":
            height = sheet.max_row
            sheet.reset_dimensions()  # some programs understate them
            rows = (
                [text(cell) if isinstance(cell, str) else cell for cell in row]
                for row in itertools.islice(sheet.iter_rows(values_only=True), _EXCEL_ROWS)
            )
            yield Sheet(sheet.title, height, rows)


def xls_sheets(file: IO[bytes]) -> Iterator[Sheet]:
    import xlrd

    book = xlrd.open_workbook(file_contents=file.read(), logfile=io.StringIO(), ragged_rows=True)

    def value(cell: Any) -> Any:
        return xlrd.xldate_as_datetime(cell.value, book.datemode) if cell.ctype == xlrd.XL_CELL_DATE else cell.value

    for sheet in book.sheets():
        if not sheet.visibility:
            yield Sheet(sheet.name, sheet.nrows, (list(map(value, row)) for row in sheet.get_rows()))


def sheet_blocks(sheets: Iterator[Sheet], chosen: Sequence[str]) -> Iterator[Block]:
    """A sheet with no column that could be the text, such as a summary, is skipped unless all are so."""
    tables = []
    for sheet in sheets:
        rows = ((number, row) for number, row in enumerate(sheet.rows, 1) if any(cell_text(c).strip() for c in row))
        if top := list(itertools.islice(rows, MAX_TITLE_ROWS)):
            index = find_header([row for _, row in top], chosen)
            tables.append((sheet, header_names(top[index][1]), itertools.chain(top[index + 1 :], rows)))
    wanted = [header_score(header, chosen)[1] for _, header, _ in tables]
    for position, (sheet, header, body) in enumerate(tables):
        if not (wanted[position] if any(wanted) else position == 0):
            yield Block(skipped=Counter(on_sheets_without_posts=sum(1 for _ in body)))
            continue
        unit = f"sheet {sheet.name!r}, row" if len(tables) > 1 else "row"
        while part := list(itertools.islice(body, BLOCK_ROWS)):
            block = table_block(header, [row for _, row in part], [number for number, _ in part], "sheet", unit)
            block.progress = (position + min(part[-1][0] / (sheet.height or _EXCEL_ROWS), 1)) / len(tables)
            yield block
