import contextlib
import io
import json
from datetime import UTC, datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_command import command, written

from rules_lib import InputError, Table, Workbook, ask, load, save
from rules_lib.sharing.vehicle_list import vehicles_from_bytes

HEAD = "name,type,hp,seats,move,mph\n"
CLEAN = HEAD + 'Café Racer,land,45,2,40,180.5\n"Tug, old",sea,90,6,10,20\n'
EUROPEAN = (
    "name;type;hp;seats;move;mph\r\nCafé Racer;land;45;2;40;180,5\r\nTug, old;sea;90;6;10;20\r\n"
)


def xlsx(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


CELLS = [
    ["My garage"],
    [],
    HEAD.strip().split(","),
    ["Café Racer", "Land", 45.0, 2, 40, 180.5],
    [],
    ["Tug, old", "sea", "90", 6, 10, 20],
]


def read(content):
    return vehicles_from_bytes(content if isinstance(content, bytes) else content.encode(), "list")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        EUROPEAN.encode("cp1252"),
        "sep=;\n" + EUROPEAN,
        EUROPEAN.replace(";", "\t").encode("utf-16"),
        "Mine, all mine,,,,\n,,,,,\n" + CLEAN + ",,,,,\n",
        CLEAN.replace(HEAD, 'Vehicle, TYPE ,HP,Seats,Combat MOVE,"Speed, mph"\n'),
        xlsx(CELLS),
    ],
    ids=lambda content: "",
)
def test_every_way_of_saving_reads_the_same(content):
    assert [v.figures() for v in read(content)] == [
        {
            "name": "Café Racer",
            "type": "land",
            "hp": 45,
            "seats": 2,
            "move": 40,
            "mph": 180.5,
            "sp": 0,
        },
        {"name": "Tug, old", "type": "sea", "hp": 90, "seats": 6, "move": 10, "mph": 20, "sp": 0},
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "\nVan,land,lots,2,1,1", "row 5, column hp: 'lots' is not allowed"),
        (
            CLEAN + "Van,land,,2,1,1\nBus,lnd,1,1,1,1",
            r"(?s)row 4, column hp: is missing.*row 5, column type: .*Did you mean land",
        ),
        (CLEAN + "Van,land,5,2,1,1.200", "row 4, column mph: '1.200' could be thousands"),
        (CLEAN + "Van,land,5,2,1,1,200", "row 4, column 7"),
        (CLEAN + "café racer,land,5,2,1,1", "row 4, column name: .* also in row 2"),
        (CLEAN + '"Van,land,5,2,1,1\n', "row 4: .*quotes"),
        ("Van,land,5,2,1,1\n" + CLEAN, "row 1: looks like a vehicle"),
        (CLEAN.replace("seats", "seets"), "row 1: has no seats column. Is it meant to be seets"),
        (CLEAN.replace("mph", "mph,HP"), "two columns for hp"),
        (HEAD, "holds no vehicles"),
        ("Van,land,5,2,1\n" + CLEAN, "row 1: looks like a vehicle"),
        (
            xlsx(CELLS, [["Model", "Kind"], ["Van", "land", 5, 2, 1, 1]]),
            "Sheet2, row 2: looks like",
        ),
        (xlsx([[*CELLS[2], "sp"], [*CELLS[3], "=6+7"]]), r"row 2, column sp: '=6\+7'"),
        ("", "holds no vehicles"),
        (xlsx(CELLS)[:500], "isn't a readable xlsx"),
        (xlsx([*CELLS, ["Van", "land", -3, 1, 1, 1]]), "sheet Sheet1, row 7, column hp"),
        (HEAD + "a,air,1,1,1,1\n" * 10_001, "limit of 10,000 rows"),
        (HEAD + " " * 10_000_000, "limit of 10 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 60 else "",
)
def test_a_bad_row_is_reported_by_row_and_column(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_thousands_in_a_whole_number():
    assert [v.hp for v in read(HEAD + 'A,sea,"1,200",1,1,1\nB,sea,1.200,1,1,1')] == [1200, 1200]


@settings(max_examples=150)
@given(st.sampled_from([CLEAN.encode(), EUROPEAN.encode("utf-16"), xlsx(CELLS)]), st.data())
def test_a_damaged_list_gives_vehicles_or_an_input_error(raw, data):
    at = data.draw(st.integers(0, 10_000)) % len(raw)
    with contextlib.suppress(InputError):
        assert read(
            raw[:at] + data.draw(st.binary(max_size=4)) + raw[at + data.draw(st.integers(0, 9)) :]
        )


def test_the_garage_command_keeps_other_columns_as_notes(tmp_path):
    path = written(
        tmp_path,
        "Name,Type,Handling,Speed,Acceleration,Crew,Mass,Owner\nMule,truck,2,3,1,1,4000,Osk",
        "d.csv",
    )
    (mule,) = json.loads(command("garage", path, "--json").stdout)
    assert (mule["handling"], mule["mass"], mule["notes"]) == (2, 4000, "Owner: Osk")
    assert command("garage", written(tmp_path, "nonsense", "bad.csv")).exit_code == 2


def test_your_own_vehicle_works_everywhere_and_travels(tmp_path):
    table = Table().with_vehicles(read(HEAD.strip() + ",sp\nLimo,land,70,6,30,140,13"))
    answer = ask("rams-survived", vehicle="limo", table=table)
    assert (answer.inputs["hp"], answer.inputs["sp"]) == (70, 13)
    save(answer, tmp_path / "limo.toml")
    assert load(tmp_path / "limo.toml").results == answer.results
    card = ask("vehicle-card", vehicle="limo", table=table).results
    assert (card["speed_rank"], card["ram_rank"], card["fire_rank"]) == (7, 1, 1)


def uploaded(name, content):
    about = {"type": "text/csv", "size": len(content), "last_modified": datetime.now(UTC)}
    return ({"name": name, "content": memoryview(content), **about},)


def test_an_upload_reaches_labs_that_are_already_open():
    book = Workbook()
    lab, garage = book.lab("rams-survived"), book.garage()
    content = (HEAD.strip() + ",sp\nLimo,land,70,6,30,140,13").encode()
    garage.upload.value = uploaded("a.csv", content)
    lab.form.controls["vehicle"].widget.label = "Limo"
    assert (lab.answer.inputs["sp"], lab.form.controls["sp"].box.value) == (13, 13)
    garage.upload.value = uploaded("b.csv", b"x")
    assert "b.csv: holds no vehicles" in garage.message.value
    garage.upload.value = uploaded("c.csv", content.replace(b"70", b"99"))
    assert (lab.answer.inputs["hp"], len(book.table.own_vehicles)) == (99, 1)


def test_a_d100_vehicle_fills_in_a_lab():
    lab = Workbook().lab("accelerate")
    lab.filler.widget.label = "Dirt bike"
    assert lab.answer.results["bands"] == [0, 3, 4]
