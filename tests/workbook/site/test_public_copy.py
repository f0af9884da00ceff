"""What a publisher's file may hold, and what is taken out of it."""

import base64
import io
import re
import zipfile

import openpyxl
import pytest
from helpers import nasty_answer
from openpyxl.comments import Comment
from photos import PLACE, photo
from PIL import ExifTags, Image, ImageOps, ImageSequence

from rules_lib import InputError, save, save_page
from rules_lib._workbook.site.public_copy import public_copy

SECRET = "The butler did it"
CARS = "name,hp,seats,move\nTruck,88,3,15\n"
NOTED = f"name,hp,seats,move,notes\nTruck,88,3,15,{SECRET}\n"
TRUCK = f'name = "Truck"\nhp = 88\nseats = 3\nmove = 15\nnotes = "{SECRET}"\n'
TABLE = f"format = 3\n[[red_vehicles]]\n{TRUCK}"
UNCHECKED = "can't be checked"


def refusal(name, content):
    with pytest.raises(InputError, match=f"(?s)^{name}: .*Nothing was written") as raised:
        public_copy(name, content if isinstance(content, bytes) else content.encode())
    return str(raised.value)


def spreadsheet(text, change=lambda book: None):
    book = openpyxl.Workbook()
    for line in text.splitlines():
        book.active.append(line.split(","))
    book.create_sheet("Plot")
    change(book)
    book.save(file := io.BytesIO())
    return file.getvalue()


def with_part(archive, name, content):
    with zipfile.ZipFile(file := io.BytesIO(archive), "a", zipfile.ZIP_DEFLATED) as opened:
        opened.writestr(name, content)
    return file.getvalue()


LISTS = {
    "notes": (NOTED, SECRET),
    "bad cell": (NOTED.replace("88", "TBD"), f"(?s)row 2, column hp.*{UNCHECKED}"),
    "bad heading": (NOTED.replace("seats", "seets"), f"(?s)no seats column.*{UNCHECKED}"),
    "same name": (NOTED + "Truck,1,1,1,\n", UNCHECKED),
    "no figures": (f"name,hp,seats,move,notes\nVan,1,1,1,\nTruck,,,,{SECRET}\n", "more than its"),
    "footnote": (CARS + SECRET, "more than its vehicles"),
    "second table": (f"{CARS}name,hp,notes\nTank,9,{SECRET}", "more than its vehicles"),
    "too long": (NOTED + "Van,1,1,1,\n" * 10_200, "limit of 10,000 rows"),
}


@pytest.mark.parametrize(("text", "said"), LISTS.values(), ids=LISTS)
def test_a_list_that_may_hold_notes_is_refused_in_every_form(text, said):
    for content in (text.encode(), text.replace(",", "\t").encode("utf-16"), spreadsheet(text)):
        assert re.search(said, refusal("cars.dat", content))


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("cars.csv", NOTED.replace("Truck", '"Truck'), "Check its quotes"),
        ("copy.bak", TABLE, SECRET),
        ("copy.bak", TABLE.replace("88", "TBD"), UNCHECKED),
        ("copy.bak", TABLE.replace("notes", "gm"), UNCHECKED),
        ("copy.bak", TABLE.replace("format = 3", "format = 99"), UNCHECKED),
        ("case.toml", f"format = 3\n[inputs.vehicle]\n{TRUCK}", SECRET),
        ("case.toml", f"format = 3\n[inputs.vehicle\n{TRUCK}", UNCHECKED),
        ("cars.json", f'[{{"name": "Truck", "hp": 8, "notes": "{SECRET}"}}]', SECRET),
        ("cars.xls", b"\xd0\xcf\x11\xe0\0", UNCHECKED),
        ("cars.ods", with_part(b"", "content.xml", NOTED), UNCHECKED),
        ("cars.xlsx", spreadsheet(CARS)[:-30], UNCHECKED),
        ("photo.heic", b"\0\0\0\x18ftypheic" + PLACE, UNCHECKED),
        ("photo.png", photo("PNG")[:-60], "metadata"),
        ("map.svg", "<svg><metadata>", "metadata"),
        ("sheet.pdf", b"%PDF-1.4\n" + photo("JPEG"), "where it was taken"),
        ("cars.xlsx", with_part(spreadsheet(CARS), "xl/media/a.jpg", photo("JPEG")), "where it"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_any_other_file_that_isnt_known_to_be_safe_is_refused(name, content, said):
    assert said in refusal(name, content)


def test_a_spreadsheet_is_read_within_the_loaders_limits():
    swollen = with_part(spreadsheet(CARS), "xl/more.xml", b" " * 101_000_000)
    assert "limit of 100 MB" in refusal("cars.xlsx", swollen)
    # Opened whole, this would make a cell for each of the 17 billion places.
    merged = spreadsheet(CARS, lambda book: book["Plot"].merged_cells.add("A1:XFD1048576"))
    assert public_copy("cars.xlsx", merged) == merged


@pytest.mark.parametrize(
    ("hide", "said"),
    [
        (lambda sheet: setattr(sheet, "sheet_state", "hidden"), "a hidden sheet, 'Plot'"),
        (lambda sheet: sheet.column_dimensions.group("A", hidden=True), "a hidden column, A of"),
        (lambda sheet: sheet.row_dimensions.group(1, hidden=True), "a hidden row, 1 of 'Plot'"),
        (lambda sheet: setattr(sheet["B2"], "comment", Comment(SECRET, "")), "a comment, on B2"),
    ],
)
def test_no_spreadsheet_that_hides_something_is_published(hide, said):
    assert said in refusal("streets.xlsx", spreadsheet("street", lambda book: hide(book["Plot"])))


def test_other_files_are_published_as_they_are(tmp_path):
    save(nasty_answer(), tmp_path / "case.toml")
    save_page(nasty_answer(), tmp_path / "handout.html")
    files = {path.name: path.read_bytes() for path in tmp_path.iterdir()} | {
        "cars.csv": CARS.encode(),
        "cars.xlsx": spreadsheet(CARS),
        "makes.csv": b"BMW,1916\n" * 20_000,
        "weapons.csv": b'name,type,damage,notes\nKnife,melee,1d6,A 6" blade\n',
        "rules.py": b"def ram(dice, name, hp, seats, move, more): ...",
        "sheet.pdf": b"%PDF-1.4\n\0",
    }
    for name, content in files.items():
        assert public_copy(name, content) == content, name


@pytest.mark.parametrize("form", ["JPEG", "MPO", "PNG", "WEBP", "AVIF", "TIFF"])
def test_a_photo_loses_its_metadata_and_stays_upright(form):
    more = {"save_all": True, "append_images": [Image.new("RGB", (8, 8))]} if form == "MPO" else {}
    original = photo(form, **more) + PLACE  # A phone may put a film after the picture.
    bare = public_copy("photo", original)
    assert PLACE not in bare
    picture = Image.open(io.BytesIO(bare))
    assert picture.format == form.replace("MPO", "JPEG")
    assert ExifTags.IFD.GPSInfo not in picture.getexif()
    upright = ImageOps.exif_transpose(picture).convert("RGB")
    assert upright.size == (32, 64)
    assert upright.getpixel((28, 4)) == pytest.approx((0, 0, 255), abs=20)


@pytest.mark.parametrize("form", ["GIF", "PNG", "WEBP"])
def test_an_animation_keeps_its_frames_and_their_transparency(form):
    def seen(content):
        frames = ImageSequence.Iterator(Image.open(io.BytesIO(content)))
        return [(f.convert("RGBA").getchannel("A").tobytes(), f.info["duration"]) for f in frames]

    first, *others = frames = [Image.new("RGBA", (3, 1)) for _ in range(3)]
    for place, frame in enumerate(frames):
        frame.putpixel((place, 0), (255, 0, 0, 255))
    options = {"duration": [100, 200, 300], "lossless": True, "comment": PLACE}
    options |= {"disposal": 2} if form == "GIF" else {}
    first.save(file := io.BytesIO(), form, save_all=True, append_images=others, **options)
    bare = public_copy("moving", file.getvalue())
    assert PLACE not in bare
    assert seen(bare) == [(b"\xff\0\0", 100), (b"\0\xff\0", 200), (b"\0\0\xff", 300)]


def test_an_svg_keeps_only_its_drawing():
    place, inside = PLACE.decode(), base64.encodebytes(photo("JPEG")).decode()
    bare = public_copy(
        "map.svg",
        f"""<!-- {place} --><svg xmlns="http://www.w3.org/2000/svg" xmlns:e="urn:editor"
        xmlns:xlink="http://www.w3.org/1999/xlink" e:path="{place}"><metadata>{place}</metadata>
        <text xml:space="preserve">Dock</text><image xlink:href="data:image/jpeg;base64,{inside}"/>
        </svg>""".encode(),
    )
    assert b'<text xml:space="preserve">Dock</text>' in bare
    inner = base64.b64decode(re.search(rb'xlink:href=".*base64,(.*?)"', bare)[1])
    assert Image.open(io.BytesIO(inner)).size == (64, 32)
    assert PLACE not in bare + inner
