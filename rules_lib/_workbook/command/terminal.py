"""Printing text that may be a stranger's, to a terminal or a file."""

import io
import re
import sys

import click

# What can move the cursor, recolour or reorder a line. Line feeds are the output's own.
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def redirect_as_utf8() -> None:
    """Windows would use its code page, which has no minus sign and few people's alphabets."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def printable(text: str) -> str:
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(name: object) -> str:
    return str(name).replace("\n", r"\n")


def say(text: str, *, err: bool = False, nl: bool = True) -> None:
    click.echo(printable(text), err=err, nl=nl)
