"""Building a site: a page for each chapter, and the Python that brings it to life."""

import json
from collections.abc import Callable
from pathlib import Path

from rules_lib._workbook.answers.attribution import LABELS
from rules_lib._workbook.files import site_rules
from rules_lib._workbook.files.chapters import shipped
from rules_lib._workbook.files.disk import check_free
from rules_lib._workbook.host import NAME_FILE
from rules_lib._workbook.site import output, packs, pages, published
from rules_lib._workbook.site.baking import Pyodide
from rules_lib._workbook.site.cache import Cache
from rules_lib._workbook.site.prose import Typesetter
from rules_lib._workbook.site.runtime import Runtime
from rules_lib._workbook.site.scripts import bundled
from rules_lib._workbook.site.source import Source
from rules_lib._workbook.table import Table
from rules_lib.errors import InputError

Report = Callable[[str], None]


def _game_name(source: Source, title: str) -> str:
    """The badge for a designer's rules, unless the site is ours or it could pass for our games'."""
    return "" if title in LABELS or source.chapters.keys() & shipped() else title


def _made(source: Source, table: Table, report: Report) -> tuple[dict[str, bytes], list[str]]:
    """The site's files, and lines that list what they hold of the publisher's."""
    runtime, cache = Runtime(report), Cache()
    typesetter = Typesetter(source, runtime, cache)
    texts = source.chapters | pages.ON_EVERY_SITE
    prose = {name: typesetter.set(name, cells) for name, cells in texts.items()}
    notebooks = published.notebooks_folder(source, table)
    sources = [source, Source(source.folder, pages.ON_EVERY_SITE, [])]
    # Only running the chapters shows whether they have our games. If so, they run again unnamed.
    for name in dict.fromkeys([_game_name(source, prose[source.first].title), ""]):
        notebooks[NAME_FILE] = name.encode()
        pyodide = Pyodide(runtime, cache, notebooks)
        baked = pyodide.bake(sources, report)
        if not (games := pages.games_in(source, baked)):
            break
    read = sorted({name for each in baked.values() for name in each.files})
    own = {name: source.public(name) for name in read}
    made_pages = pages.pages_of(source, prose, baked)
    frame = pages.frame_of(made_pages, table.site)

    made = bundled(runtime, cache)
    made |= {name: text.encode() for name, text in frame.scripts().items()}
    style = made.pop("site.css").decode()
    rules = [rule for each in baked.values() for rule in each.rules]
    notebooks[site_rules.FILE] = json.dumps(rules).encode()
    added = {f"rules_lib/notebooks/{name}": content for name, content in notebooks.items()}
    added["plotly/package_data/plotly.min.js"] = made["plotly.min.js"]
    used = {module for each in baked.values() for module in each.modules}
    sorted_files = packs.sorted_into_packs(runtime, pyodide, added, own, used)
    made |= packs.as_scripts(sorted_files, runtime, cache)

    scripts = {name: output.hashed(name, made[name]) for name in made if name.endswith(".js")}
    files = {scripts.get(name, name): content for name, content in made.items()}
    build, html = pages.rendered(made_pages, frame, scripts, style, games)
    files |= frame.pictures() | typesetter.files
    files |= {name: text.encode() for name, text in html.items()}
    fixed = {*scripts.values(), *typesetter.files}
    files[output.OFFLINE] = output.service_worker(build, files, fixed)
    cache.prune()
    chapters = [] if source.is_installed else source.chapters
    listing = published.of_the_users(table, chapters, read, typesetter.listed)
    unread = [
        f"{name} isn't published, as no cell read it. If a lab will, read it in a cell first."
        for name in source.named_but_unread(read)
    ]
    return files, [*typesetter.remarks, *unread, *listing]


def build_site(folder: Path, source: Source, table: Table, force: bool, report: Report) -> None:
    """Nothing is written until all of it has been made."""
    chapters = map(source.page_of, source.chapters)
    for name in (*chapters, *pages.ON_EVERY_SITE):
        check_free(folder / name, force)
    try:
        files, listing = _made(source, table, report)
        output.write_site(folder, files, force)
    except OSError as error:
        raise InputError("", f"can't be used: {error.strerror}.", error.filename) from None
    for line in listing:
        report(line)
