"""What a published file must not hold: notes on vehicles, and whatever a spreadsheet hides.

Each check raises InputError, both when it finds something and when it can't read the file.
"""

import io
import json
import re
import tomllib
import zipfile
from collections.abc import Iterable, Iterator
from xml.etree import ElementTree

from rules_lib._common.names import fold
from rules_lib._common.vehicle import NamedVehicle
from rules_lib._workbook.files import table_file, vehicle_list
from rules_lib._workbook.files.disk import check_size
from rules_lib._workbook.files.list_columns import count_headings
from rules_lib._workbook.files.remarks import Remarks, excerpt
from rules_lib._workbook.files.spreadsheets import sheets
from rules_lib._workbook.site.pictures import has_located_photo
from rules_lib.errors import InputError

LEAST_HEADINGS = 3
"""A row with this many of a vehicle's headings starts a vehicle list, though a flawed one."""
_LIKE_A_TABLE = re.compile(r"""(?im)^[ \t\["']*(red|d100).?vehicles?[ "']*[]=]""")
_CANT_CHECK = "It can't be checked for notes on its vehicles. Mend it, or stop using it."


def _are_headings(row: Iterable[str]) -> bool:
    """Whether a row is a vehicle list's headings. "Type" is too common to count."""
    return count_headings([cell for cell in row if fold(cell) != "type"]) >= LEAST_HEADINGS


def _has_notes(name: object, notes: object) -> InputError:
    return InputError(
        "",
        f"has notes on its vehicles, and would be published whole. {name} has {excerpt(notes)}.\n"
        "Use a copy without them. In a list, any column that the workbook doesn't use is a "
        "note. What is meant for readers can go in a chapter or a module.",
    )


def _check_vehicles(vehicles: Iterable[NamedVehicle]) -> None:
    for vehicle in vehicles:
        if notes := vehicle.figures().get("notes"):
            raise _has_notes(vehicle.name, notes)


def _check_list(name: str, content: bytes) -> None:
    try:
        found = vehicle_list.vehicles_from_bytes(content, name)
    except InputError as error:
        remedy = f"{_CANT_CHECK} If it lists something else, give it other headings."
        raise InputError(error.field, f"{error.problem}\n{remedy}") from None
    _check_vehicles(found.vehicles)
    if skipped := [remark for remark in found.remarks if remark.startswith("Skipped")]:
        problem = "holds more than its vehicles, and would be published whole."
        remedy = "Any of that could be a note. Use a copy with only the headings and the vehicles."
        raise InputError("", "\n".join([problem, *skipped, remedy]))


def _check_values(value: object) -> None:
    """Refuse a vehicle's notes at any depth, since scenarios and scenes hold vehicles too."""
    if isinstance(value, dict):
        folded = {fold(key): each for key, each in value.items()}
        if folded.get("notes") and _are_headings(value):
            raise _has_notes(folded.get("name", "One"), folded["notes"])
        value = [*value.values()]
    for each in value if isinstance(value, list) else ():
        _check_values(each)


def _check_table(name: str, content: bytes) -> None:
    try:
        table_file.table_from_bytes(content, name)
    except InputError as error:
        raise InputError(error.field, f"{error.problem}\n{_CANT_CHECK}") from None


def check_text(name: str, content: bytes, text: str) -> None:
    """Check a text file. A table or a vehicle list is recognised by its content, not its name."""
    if _LIKE_A_TABLE.search(text):
        _check_table(name, content)
    for parse in (json.loads, tomllib.loads):
        try:
            values = parse(text)
        except (ValueError, RecursionError) as error:
            fault = error
        else:
            return _check_values(values)
    if name.lower().endswith(".toml"):
        raise InputError("", f"isn't valid TOML: {fault}.\n{_CANT_CHECK}")
    # Split roughly, so that a list is recognised even if the loader can't split it.
    if any(_are_headings(re.split(r"[,;\t|]", line)) for line in text.splitlines()):
        _check_list(name, content)


def _hidden_in(part: bytes, title: str) -> Iterator[str]:
    """What one XML part hides. It is streamed, as openpyxl would hold every cell in memory."""
    from openpyxl.utils import get_column_letter

    for _, element in ElementTree.iterparse(io.BytesIO(part)):
        kind, get = element.tag.rpartition("}")[2], element.get
        is_hidden = get("hidden") in ("1", "true") or "0" in (get("width"), get("ht"))
        if kind == "sheet" and get("state", "visible") != "visible":
            yield f"a hidden sheet, {excerpt(get('name'))}"
        elif kind == "col" and is_hidden:
            yield f"a hidden column, {get_column_letter(int(get('min', 1)))} of {title}"
        elif kind == "row" and is_hidden:
            yield f"a hidden row, {get('r')} of {title}"
        elif kind in ("comment", "threadedComment"):
            yield f"a comment, on {get('ref')}"
        element.clear()


def _hidden_content(content: bytes) -> Iterator[str]:
    """What a spreadsheet holds that its owner doesn't see on opening it."""
    import openpyxl  # This is slow to load, and most files are text.

    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True)
    titles = {sheet._worksheet_path: sheet.title for sheet in book.worksheets}
    archive = zipfile.ZipFile(io.BytesIO(content))
    for name in archive.namelist():
        if name.endswith(".xml"):
            yield from _hidden_in(archive.read(name), excerpt(titles.get(name, name)))
        elif has_located_photo(archive.read(name)):
            yield "a photo that says where it was taken"


def check_spreadsheet(name: str, content: bytes) -> None:
    """Check an xlsx file. It is loaded first, so that the loader's limits cover every check."""
    try:
        check_size(content, vehicle_list.MOST_BYTES)
        found = sheets(content, count_headings, vehicle_list.MOST_ROWS, Remarks())
        hidden = next(_hidden_content(content), "")
    except (InputError, ElementTree.ParseError, zipfile.BadZipFile) as error:
        remedy = "It can't be checked for what it hides. Save what readers need as CSV."
        raise InputError("", f"{error}\n{remedy}") from None
    if hidden:
        remedy = "Use a copy without it, or save the sheet that readers need as CSV."
        raise InputError("", f"has {hidden}, and would be published whole.\n{remedy}")
    if any(_are_headings(row) for sheet in found for _, row in sheet.rows):
        _check_list(name, content)
