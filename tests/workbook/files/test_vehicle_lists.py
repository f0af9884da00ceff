import contextlib
import io
import json
from datetime import UTC, datetime

import openpyxl
import pytest
from helpers import command, written
from hypothesis import given, settings
from hypothesis import strategies as st

from rules_lib import InputError, Table, Workbook, ask, load, read_vehicles, save, sweep
from rules_lib._workbook.files.table_file import load_table, table_text
from rules_lib._workbook.files.vehicle_list import vehicles_from_bytes
from rules_lib.red.tables.vehicles import STOCK

HEAD = "name,type,hp,seats,move,mph\n"
CLEAN = HEAD + 'Café Racer,land,45,2,40,180.5\n"Tug, old",sea,90,6,10,20\n'
EUROPEAN = (
    "name;type;hp;seats;move;mph\r\nCafé Racer;land;45;2;40;180,5\r\nTug, old;sea;90;6;10;20\r\n"
)


def xlsx(*sheets, hidden=(), merged=(), titles=()):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    for title in hidden:
        book[title].sheet_state = "hidden"
    for cells in merged:
        book["Sheet1"].merge_cells(cells)
    for sheet, title in zip(book.worksheets[1:], titles, strict=False):
        sheet.title = title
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


def listed(content):
    return vehicles_from_bytes(content if isinstance(content, bytes) else content.encode(), "list")


def read(content):
    return listed(content).vehicles


def remarks(content):
    return "\n".join(listed(content).remarks)


FIVE = 'Vehicle,HP,Seats,Combat MOVE,"Speed, mph"\n'
RACER, TUG = "Café Racer,45,2,40,180.5\n", '"Tug, old",90,6,10,20\n'
D100 = "Name,Type,Handling,Speed,Acceleration,Crew"
BARE = "name,hp,seats,move\nMule,50,2,20"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("Café ", "Café\xa0").replace("Tug, ", "Tug,\n"),
        EUROPEAN.encode("cp1252"),
        "sep=;\n" + EUROPEAN,
        EUROPEAN.replace(";", "\t").encode("utf-16"),
        "Mine, all mine,,,,\n,,,,,\n" + CLEAN + ",,,,,\n",
        CLEAN.replace(HEAD, 'Vehicle, TYPE ,HP,Seats,Combat MOVE,"Speed, mph"\n'),
        xlsx(CELLS),
        f"Land vehicles\n{FIVE}{RACER}Sea vehicles\n{FIVE}{TUG}",
        f"{FIVE}GROUND:,,,,\n{FIVE}{RACER}Subtotal,45,2,40,180.5\n2. Boats (1),,,,\n{TUG}",
        CLEAN + "Total,,135,8,,\n\n* Prices vary, so ask Jolt, or Lam\n",
        "# Mine\n\n| Name | Type | HP | Seats | MOVE | mph |\n|:--|---|--:|--|--|--|\n"
        "| **Café Racer** | land | 45 | 2 | 40 | 180.5 |\n"
        "| [Tug, old](tug.md) | sea | 90 | 6 | 10 | 20 |"
        '\n\n"Ask first, says Jolt',
        "Vehicle\tType\tSDP\tSeats\tSpeed (Combat)\tSpeed (Narrative)\tArmor\n"
        "Café Racer\tLand vehicle\t45 SDP\t2 seats\t40 MOVE\t180.5 MPH/290 KPH\t-\n"
        "Tug, old\tWater\t90\t6\tMOVE 10\t32 km/h (20 mph)\tn/a\n",
        CLEAN.replace(HEAD, "name,type,system.sdp,system.seats,speedCombat,speedNarrative\n"),
        CLEAN.replace("45", "45.00000000000001").replace("180.5", "180.49999999999997"),
        xlsx([*CELLS[:3], ["Café Racer", "land", 45.00000000000001, 2, 40, 180.5], CELLS[5]]),
        xlsx(CELLS, [CELLS[2], ["Roadbike", "land", 1, 1, 1, 1]], hidden=["Sheet2"]),
        xlsx([["Name", "HP", "MOVE", "SP"], ["Jolt", 40, 6, 11]], CELLS, [["Rent", 1, 2, 3]]),
        xlsx(
            [
                ["Vehicle", "Type", "SDP", "Seats", "Speed"],
                [None, None, None, None, "Combat", "Narrative"],
                *CELLS[3:],
            ],
            merged=["A1:A2", "B1:B2", "C1:C2", "D1:D2", "E1:F1"],
        ),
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
        (CLEAN + "Van,land,5,2,1,1,200", "row 4, column mph: 1,200 could be one number"),
        (HEAD.strip() + ",cost\nCar,land,50,2,40,100,30,000", "column cost: 30,000 could be"),
        (CLEAN + "Van,land,5,2,1,1,old", "row 4, column 7"),
        (HEAD.strip() + ",notes\nJet,air,5,2,1,1,200", "row 2, column mph: 1,200 could be"),
        (HEAD.strip() + ",cost\nJet,air,5,2,1,1,200 mph", "row 2, column mph: 1,200 mph could"),
        (HEAD.strip() + ",notes\nJet,air,5,2,1,180,5,", "row 2, column mph: 180,5 could be"),
        (HEAD.strip() + ",notes\nShip,sea,1,200,6,10,20", "row 2, column hp: 1,200 could be"),
        (D100 + ",Mass,Owner\nRig,truck,1,3,1,1,12,500", "row 2, column Mass: 12,500 could be"),
        (D100 + "\nRig,truck,1,3 km/h,1,1", "column Speed: '3 km/h' is not allowed"),
        (D100 + "\nRig,,1,3,1,1", "column type: is missing"),
        (CLEAN + "Van,land,40/50,2,1,1", "column hp: '40/50' is not allowed"),
        (CLEAN + "Van,land,-,2,1,1", "column hp: is missing"),
        (CLEAN + "Van,land,5,2,1,30 (knots)", "column mph: .* is not allowed"),
        (CLEAN + "Van,land,5,2,40 mph,1", "column move: '40 mph' is not allowed"),
        (CLEAN + "Van,land,5,2,40 per hour,1", "column move: .* is not allowed"),
        (CLEAN + "Van,land,,,,", "row 4, column hp: is missing"),
        (CLEAN + "Van;land;5;2;1;1", "row 4: looks like a vehicle"),
        (xlsx(CELLS, hidden=["Sheet1"]), "(?s)holds no vehicles.*hidden sheets: 'Sheet1'"),
        ((HEAD + "Źrebak,land,5,2,1,1").encode("cp1250"), "(?s)column name.*save it as UTF-8"),
        (CLEAN + "café racer,land,5,2,1,1", "row 4, column name: .* also in row 2"),
        (CLEAN + '"Van,land,5,2,1,1\n', "row 4: .*quotes"),
        ("Van,land,5,2,1,1\n" + CLEAN, "row 1: looks like a vehicle"),
        (CLEAN.replace("seats", "seets"), "row 1: has no seats column. Is it meant to be seets"),
        (CLEAN.replace("mph", "mph,HP"), "two columns for hp"),
        (HEAD, "holds no vehicles"),
        ("Van,land,5,2,1\n" + CLEAN, "row 1: looks like a vehicle"),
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


@pytest.mark.parametrize(
    ("headings", "cells", "figures", "remark"),
    [
        ("Armor (SP)", "13", {"sp": 13}, ""),
        ("Stopping power", "SP 13", {"sp": 13}, ""),
        ("Armor", "light", {"sp": 0, "notes": "Armor: light"}, "'light' in column 'Armor'"),
        ("Plating", "13", {"sp": 0, "notes": "Plating: 13"}, "only as notes: column 'Plating'"),
        ("mph,Cost", "60,500", {"mph": 60, "notes": "Cost: 500"}, "notes: column 'Cost'"),
        ("mph,notes", "1 mph,200", {"mph": 1, "notes": "200"}, ""),
        ("mph,notes", "60,500eb", {"mph": 60, "notes": "500eb"}, ""),
        ("mph,2044,2045,2046", "60,1,2,3", {"mph": 60}, "column '2044'"),
        ("Top speed (km/h)", "100", {"mph": 62.13}, "Converted to mph"),
        ("mph", "100 kph", {"mph": 62.13}, "Converted to mph: '100 kph'"),
        ("Top speed", "100 (km/h)", {"mph": 62.13}, "Converted to mph"),
        ("Speed (KPH/MPH)", "90", {"mph": 90}, "read as mph"),
        ("KPH,Speed (mph)", "161,100", {"mph": 100}, "notes: column 'KPH'"),
        ("Top speed", "90", {"mph": 90}, "read as mph: column 'Top speed'"),
        ("mph", "90¹", {"mph": 90, "notes": "mph: 90¹"}, "just the number"),
        ("mph", "—", {"mph": None}, "No mph is given, so whatever needs it will say so: Mule"),
        ("type", "vehicle", {"type": None}, "No type is given"),
        ("type,Class", "sea,Luxury", {"type": "sea", "notes": "Class: Luxury"}, "'Class'"),
    ],
)
def test_a_red_column_is_read_or_reported(headings, cells, figures, remark):
    content = f"name,hp,seats,move,{headings}\nMule,50,2,20,{cells}"
    (mule,) = read(content)
    assert {name: getattr(mule, name) for name in figures} == figures
    assert remark in remarks(content)


def test_the_rulebooks_row_with_seats_per_room():
    (yacht,) = read(
        "Vehicle\tSDP\tSeats\tSpeed (Combat)\tSpeed (Narrative)\tCost\n"
        "Barge\t60\t2 per room\t10 MOVE\t15 MPH/24 KPH\t30,000eb"
    )
    assert (yacht.hp, yacht.seats, yacht.move, yacht.mph) == (60, 2, 10, 15)
    assert yacht.notes == "Seats: 2 per room; Cost: 30,000eb"


def test_the_sources_five_columns_are_the_stock_vehicles():
    content = FIVE + "".join(f"{v.name},{v.hp},{v.seats},{v.move},{v.mph}\n" for v in STOCK)
    assert read(content) == list(STOCK)
    (remark,) = listed(content).remarks
    assert "from the stock vehicle of the same name: Roadbike" in remark


def test_a_d100_list_has_sections_units_and_totals_too():
    found = read(
        "Vehicle;Handling rating;Speed Band;Accel.;Crew size;Weight (t);Toughness\n"
        "Dirt bike;4;4 (Fast);3;1;120 kg;-\nTrucks\nMule;2;3;1;1;4,5;60\nTotal;;;;2;4,62"
    )
    assert [(v.type, v.speed, v.mass, v.toughness) for v in found] == [
        ("motorcycle", 4, 120, None),
        ("truck", 3, 4500, 60),
    ]


def test_a_type_comes_from_a_merged_cell_or_a_sheet_but_not_from_an_earlier_section():
    rows = [CELLS[2], ["A", "sea", 5, 1, 1, 1.125], ["B", None, 5, 1, 1, 1], ["C", None, 5, 1, 1]]
    other = [["name", "hp", "seats", "move"], ["D", 5, 1, 1]]
    found = read(xlsx(rows, other, merged=["B2:B3"], titles=["Mine", "Aircraft"]))
    assert ([v.type for v in found], found[0].mph) == (["sea", "sea", None, "air"], 1.125)
    found = read(f"Land vehicles\n{FIVE}{RACER}Land Rover\n{TUG}Total Recall,5,1,1,1")
    assert [v.type for v in found] == ["land", None, None]


@pytest.mark.parametrize(
    ("content", "remark"),
    [
        (xlsx(CELLS, CELLS, hidden=["Sheet2"]), "Skipped hidden sheets: 'Sheet2'"),
        (xlsx(CELLS, [["Rent", 1, 2, 3]]), "no vehicle headings: 'Sheet2'"),
        (
            xlsx(CELLS, [["Name", "HP", "MOVE"], ["Jolt", 40, 6]]),
            "sheet Sheet2, row 1 to row 2, a table that has no seats column",
        ),
        (CLEAN + "Total,,135,8,,", "Skipped totals: row 4"),
        (CLEAN + "Name,Damage,ROF\nSMG,2d6,1", "Skipped row 4 to row 5, a table that has no hp"),
        (CLEAN + "Van,,,,,", "aren't vehicles: row 4 ('Van')"),
        (f"Land vehicles\n{FIVE}{RACER}", "land was taken from the heading 'Land vehicles'"),
        ((HEAD + "Нива,land,5,2,1,1").encode("cp1251"), "read as windows-1252"),
        ((HEAD + "Żuk,land,5,2,1,1").encode("cp1250"), "Save As, then CSV UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_what_is_skipped_or_assumed_is_reported(content, remark):
    assert remark in remarks(content)


def test_remarks_are_few_and_reach_python_and_the_garage(tmp_path):
    assert remarks(CLEAN) == remarks(CLEAN.encode("utf-16")) == ""
    assert len(remarks(FIVE + "".join(f"Van {n},5,1,1,1\n" for n in range(500)))) < 200
    path = written(tmp_path, CLEAN + "Total,,135,8,,", "a.csv")
    with pytest.warns(UserWarning, match="a.csv: Skipped totals"):
        assert read_vehicles(path) == read(CLEAN)
    garage = Workbook().garage()
    garage.path.value = str(path)
    garage.load.click()
    assert "Skipped totals" in garage.message.value


@pytest.mark.parametrize(
    ("question", "inputs", "message"),
    [
        ("two-games", {}, "vehicle: .* needs the vehicle's mph, and the Mule has none"),
        ("rams-survived", {"combat_plow": True}, "combat_plow: .* needs the vehicle's type"),
        ("maneuvers", {"ref": 5, "skill": 5, "maneuvers": ["landing"]}, "needs the vehicle's type"),
    ],
)
def test_what_needs_a_missing_figure_refuses(question, inputs, message):
    with pytest.raises(InputError, match=message):
        ask(question, vehicle=read(BARE)[0], **inputs)


def test_a_vehicle_without_type_or_mph_answers_the_rest_and_travels(tmp_path):
    (mule,) = read(BARE)
    (tmp_path / "table.toml").write_text(table_text(Table().with_vehicles([mule])))
    table = load_table(tmp_path / "table.toml")
    assert table.own_vehicles == [mule]
    for question, inputs in (
        ("rams-survived", {"heavy_chassis": True}),
        ("maneuvers", {"ref": 5, "skill": 5, "maneuvers": ["jump"]}),
    ):
        answer = ask(question, vehicle="mule", table=table, **inputs)
        assert answer.results == ask(question, vehicle="compact-groundcar", **inputs).results
    answer = ask("vehicle-table", vehicle="mule", table=table)
    assert "top speed isn't given" in answer.sentence
    assert answer.figure().data[2].x[-1] == 0
    save(answer, tmp_path / "mule.toml")
    assert load(tmp_path / "mule.toml").asked.vehicle == mule
    cells = sweep(answer, {"vehicle.hp": [9], "vehicle.mph": [30]}).cells
    assert (cells[0].results["hp"], cells[0].results["mph"]) == (9, 30)
    bands = sweep(ask("two-games", vehicle="av-4", table=table), {"vehicle": "all"})
    assert [cell.values[0] for cell in bands.cells if cell.reason] == [mule]


def test_a_vehicle_can_be_typed_in_without_type_or_mph():
    book = Workbook()
    garage = book.garage()
    garage.kind.label = "A RED vehicle"
    for name in ("type", "mph"):
        garage.forms[garage.kind.value].controls[name].widget.children[0].value = False
    garage.add.click()
    assert [(v.type, v.hp, v.mph) for v in book.table.own_vehicles] == [(None, 50, None)]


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
    lab.from_vehicle.widget.label = "Dirt bike"
    assert lab.answer.results["bands"] == [0, 3, 4]


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ('[{"name": "Van", "hp": 60}]', "is JSON"),
        ('\ufeff{\n  "vehicles": [\n    {"name": "Van"}\n  ]\n}', "is JSON"),
        ('[["name", "hp"], ["Van", 60]]', "is JSON"),
        ("<!DOCTYPE html><table><tr><td>Van", "is a web page"),
        ("%PDF-1.7", "is a PDF"),
        ('# Ours\nformat = 2\n[[red_vehicles]]\nname = "Van"', "is TOML"),
    ],
)
def test_a_file_of_another_kind_is_named_as_one(tmp_path, content, kind):
    with pytest.raises(InputError, match=f"{kind}.*save it as CSV"):
        read_vehicles(written(tmp_path, content, "list.txt"))


@pytest.mark.filterwarnings("ignore:.*list.csv")
def test_a_title_in_brackets_is_no_json(tmp_path):
    listed = written(tmp_path, "[GM only]\nname,hp,seats,move\nVan,60,2,15", "list.csv")
    assert [vehicle.hp for vehicle in read_vehicles(listed)] == [60]


def test_a_saved_vehicle_is_still_the_one_in_the_list_without_its_notes(tmp_path):
    listed = written(tmp_path, f"{HEAD[:-1]},notes\nVan,land,60,2,15,70,A bomb", "list.csv")
    book = Workbook(Table().with_vehicles(read_vehicles(listed)))
    save(book.ask("vehicle-card", vehicle="van"), tmp_path / "van.toml")
    lab = book.lab("vehicle-card")
    lab.open_answer(load(tmp_path / "van.toml"))
    assert "bomb" not in (tmp_path / "van.toml").read_text()
    assert lab.form.controls["vehicle"].widget.label == "Van"
