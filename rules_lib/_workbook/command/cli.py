"""The vehicle-workbook command.

Each subcommand imports what it alone needs, so that `run` starts quickly.
"""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from rules_lib._common.record import plain
from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.command.terminal import one_line, printable, say
from rules_lib._workbook.files import chapters
from rules_lib._workbook.files.disk import check_free, naming_file, write_whole
from rules_lib._workbook.files.scenario import load, load_all, study_of
from rules_lib._workbook.studies.solution import Solution
from rules_lib._workbook.studies.sweep import Sweep
from rules_lib._workbook.table import Table
from rules_lib.errors import InputError

BAD_INPUT = 2


def _report(error: InputError) -> None:
    say(str(InputError(one_line(error.field), error.problem, one_line(error.file))), err=True)


@contextmanager
def _reporting() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        _report(error)
        sys.exit(BAD_INPUT)
    except click.UsageError as error:
        raise click.UsageError(printable(error.format_message()), error.ctx) from None


class Commands(click.Group):
    """Reports bad input as a message and an exit code, and not as a traceback."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _reporting():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _reporting():
            return super().invoke(ctx)


_no_browser = click.option("--no-browser", is_flag=True, help="Only print the address.")
_port = click.option("--port", type=click.IntRange(1, 65535), help="The port to serve on.")
_output = click.option("-o", "--output", required=True, type=click.Path(path_type=Path))
_force = click.option("--force", is_flag=True, help="Replace files that are already there.")
_table = click.option("--table", type=click.Path(path_type=Path), help="Another table.toml.")
_no_table = click.option("--no-table", is_flag=True, help="Follow no table.toml.")


def _table_to_follow(named: Path | None, none: bool, folder: Path | None = None) -> Table:
    """The table that the chapters would load, unless --table or --no-table says otherwise."""
    from rules_lib._workbook.files.table_file import load_table

    if named and none:
        raise click.UsageError("Give --table or --no-table, not both.")
    folder = folder or chapters.existing_folder(Path.cwd()) or Path.cwd()
    path = None if none else named or chapters.table_in(folder)
    table = load_table(path) if path else Table()
    say(f"Following {one_line(path) if path else 'the workbook’s own rules, with no table.toml'}.")
    return table


def _server_options(no_browser: bool, port: int | None) -> list[str]:
    options = ["--no-browser"] if no_browser else []
    return [*options, f"--port={port}"] if port else options


@click.group(cls=Commands, invoke_without_command=True)
@_no_browser
@_port
@click.version_option(package_name="vehicle-rules-workbook")
@click.pass_context
def main(context: click.Context, no_browser: bool, port: int | None) -> None:
    """Open the Vehicle Rules Workbook in JupyterLab.

    In a folder of chapters, it opens those. Elsewhere outside a checkout, the chapters
    are first copied to ./vehicle-workbook.
    """
    if context.invoked_subcommand is None:
        from rules_lib._workbook.command.editing import serve

        serve(chapters.workbook_folder(Path.cwd()), _server_options(no_browser, port))


@main.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def init(folder: Path) -> None:
    """Copy the chapters and examples into DIR. Never overwrites a file."""
    copied, kept = chapters.copy_to(folder)
    say(f"{one_line(folder)}: {copied} copied, {kept} already there and left alone.")


@main.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def new(folder: Path) -> None:
    """Start a workbook for a game of your own in DIR. Never overwrites a file."""
    from rules_lib._workbook.command.starting import start_workbook

    for name, is_written in start_workbook(folder).items():
        say(f"{'Wrote' if is_written else 'Left alone'} {one_line(folder / name)}")
    say("In that folder, `vehicle-workbook` opens it in JupyterLab,")
    say("and `vehicle-workbook site public --from .` builds its site.")


def _as_json(answer: Answer, place: dict[str, Any]) -> str:
    fields = {name: getattr(answer, name) for name in ("question", "inputs", "rulings", "results")}
    roll = {"roll": [step.text for step in answer.roll]} if answer.roll else {}
    extras: dict[str, Any] = {"house_rules": answer.house_rules, "left_out": answer.left_out} | roll
    if answer.solve and isinstance(study := study_of(answer), Solution):
        extras["solve"] = {"sentence": study.sentence, "ranges": [*map(plain, study.ranges)]}
    given = {name: value for name, value in extras.items() if value}
    return json.dumps(fields | {"sentence": answer.sentence} | given | place)


def _as_text(answer: Answer) -> str:
    study = study_of(answer)
    return f"{answer!r}\n\n{study!r}" if study else repr(answer)


def _load_each(files: tuple[str, ...]) -> list[list[Answer]]:
    """Each file's answers. If any file is bad, this reports every bad one and exits."""
    loaded = []
    for file in files:
        try:
            loaded.append(load_all(file))
        except InputError as error:
            _report(error)
    # With a line missing, a script would match the answers to the wrong files.
    if len(loaded) < len(files):
        sys.exit(BAD_INPUT)
    return loaded


@main.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each scenario.")
def run(files: tuple[str, ...], as_json: bool) -> None:
    """Answer scenario files, and every example in exported pages."""
    shown = [
        _as_json(answer, {"file": file, "example": n} if answers[1:] else {})
        if as_json
        else _as_text(answer)
        for file, answers in zip(files, _load_each(files), strict=True)
        for n, answer in enumerate(answers, 1)
    ]
    say(("\n" if as_json else "\n\n").join(shown))


@main.command()
@click.argument("file")
@click.option(
    "--vary",
    "varied",
    multiple=True,
    metavar="NAME=VALUES",
    help="A..B, 'A..B by STEP', x,y or all. Repeat it to vary more.",
)
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV, with unrounded numbers.")
def sweep(file: str, varied: tuple[str, ...], as_csv: bool) -> None:
    """Answer a scenario for every combination of the varied values."""
    answer = load(file)
    with naming_file(file):
        pairs = [option.partition("=") for option in varied]
        if len({name for name, _, _ in pairs}) < len(pairs) or not all(v for _, _, v in pairs):
            raise InputError("vary", "give each name once, as NAME=A..B or NAME=x,y.")
        vary = {name: values for name, _, values in pairs} or (answer.sweep or {}).get("vary", {})
        study = Sweep(answer, vary)
    study.finished()
    say(study.csv() if as_csv else f"{study.table!r}\n", nl=False)


@main.command()
@click.argument("file")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list of objects.")
def garage(file: str, as_json: bool) -> None:
    """Check and print a vehicle list: CSV, TSV, Markdown or xlsx."""
    from rules_lib._workbook.files.vehicle_list import as_table, read_list

    vehicles, remarks = read_list(file)
    say(json.dumps([v.figures() for v in vehicles]) if as_json else repr(as_table(vehicles)))
    for remark in remarks:
        say(remark, err=True)


@main.command()
@_no_browser
@_port
def read(no_browser: bool, port: int | None) -> None:
    """Open the live chapters, already run and with the code hidden."""
    from rules_lib._workbook.command.reading import serve

    serve(chapters.workbook_folder(Path.cwd()), _server_options(no_browser, port))


@main.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@_output
@click.option(
    "--controls",
    multiple=True,
    metavar="A,B,C",
    help="The inputs, rulings or house-rule numbers that a reader can move.",
)
@click.option("--title", default="", help="The page's heading.")
@_force
def export(
    files: tuple[str, ...], output: Path, controls: tuple[str, ...], title: str, force: bool
) -> None:
    """Write a worked example, or a handout of several, as one offline page.

    A .md file among them is Markdown, to go at that place in the handout.
    """
    from rules_lib._workbook.exports.export import Item, handout, laid_out
    from rules_lib._workbook.files.scenario import prose_in

    texts = [prose_in(file) for file in files]
    loaded = iter(
        _load_each(tuple(f for f, text in zip(files, texts, strict=True) if text is None))
    )
    items: list[Item] = []
    for text in texts:
        items += next(loaded) if text is None else [text]
    check_free(output, force)
    try:
        examples, words = laid_out(items)
        text = handout(examples, ",".join(controls) if controls else None, title, words=words)
    except InputError as error:
        raise (error if files[1:] or error.file else error.in_file(files[0])) from None
    write_whole(output, text, force)
    say(f"Wrote {one_line(output)}")


@main.command()
@click.argument("folder", metavar="OUT", type=click.Path(path_type=Path))
@click.option(
    "--from",
    "own",
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="Publish DIR's notebooks named NN_*.ipynb, in place of the installed chapters.",
)
@_table
@_no_table
@_force
def site(folder: Path, own: Path | None, table: Path | None, no_table: bool, force: bool) -> None:
    """Build a live workbook as a static site, which runs in a browser. Needs npm."""
    from rules_lib._workbook.site.build import build_site
    from rules_lib._workbook.site.source import installed, source_in

    if own:
        tables = [path for path in (table, chapters.table_in(own)) if path]
        source = source_in(own, private=tables)
    else:
        source, here = installed(), chapters.existing_folder(Path.cwd())
        if here and not source.is_all_of(here):
            say(f"Using the installed chapters. To publish yours, add --from {one_line(here)}")
    build_site(folder, source, _table_to_follow(table, no_table, own), force, say)
    say(f"Wrote the site. Open {one_line(folder / 'index.html')}")


@main.command()
@click.argument("game")
@_output
@_table
@_no_table
@_force
def sheet(game: str, output: Path, table: Path | None, no_table: bool, force: bool) -> None:
    """Write a one-page reference sheet for GAME, which is d100 or RED."""
    from rules_lib._workbook.exports.sheet import sheet as as_sheet

    write_whole(output, as_sheet(game, _table_to_follow(table, no_table)), force)
    say(f"Wrote {one_line(output)}")
