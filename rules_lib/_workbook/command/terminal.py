"""Printing untrusted text, with any terminal control characters escaped."""

import io
import re
import sys

import click

# These characters can move the cursor, recolour or reorder a line. Line feeds are allowed.
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def redirect_as_utf8() -> None:
    """Write redirected output as UTF-8. A Windows code page lacks even the minus sign."""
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
