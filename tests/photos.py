"""A photo as a phone saves it: on its side, and saying where it was taken."""

import io

from PIL import ExifTags, Image, PngImagePlugin

PLACE = b"12 Acacia Avenue"


def photo(form, **options):
    """It is shown 32 wide and 64 high, red but for a blue corner at the top right."""
    picture, exif, text = Image.new("RGB", (64, 32), "red"), Image.Exif(), PngImagePlugin.PngInfo()
    picture.paste("blue", (0, 0, 16, 16))
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.Base.Artist] = PLACE.decode()
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (51.0, 30.0, 1.0)
    text.add_text("Location", PLACE)
    metadata = {"exif": exif.tobytes(), "xmp": PLACE, "comment": PLACE, "pnginfo": text}
    picture.save(file := io.BytesIO(), form, **metadata, **options)
    return file.getvalue()
