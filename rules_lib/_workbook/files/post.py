"""An answer as Markdown for a forum or a chat."""

from dataclasses import replace

from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.answers.small_print import Provenance, fixed_inputs, notice, small_print
from rules_lib._workbook.display.data_table import DataTable, as_markdown
from rules_lib._workbook.display.notes import notes_words
from rules_lib._workbook.files.scenario import TOO_LONG, as_filed, study_of, to_text
from rules_lib._workbook.studies.study import Study

MOST_CHARACTERS = 1_900


def _length(text: str) -> int:
    """The length as a chat counts it, in UTF-16 units, so that an emoji is two."""
    return len(text.encode("utf-16-le")) // 2


def _words(text: str, most: int) -> str:
    """The text as one line of at most `most` characters, escaped for Markdown and mentions."""
    text = " ".join(text.split())
    for kept in range(min(len(text), most), -1, -1):
        cut = text[:kept] + ("…" if kept < len(text) else "")
        safe = as_markdown(cut).replace("@", "@\u200b")
        if _length(safe) <= most:
            break
    return safe


def _table(table: DataTable, room: int) -> str:
    """As many rows as fit, spread evenly, and always with the first and the last."""
    total = len(table.rows)
    for wanted in range(min(total, 40), 0, -1):
        picks = sorted({round(n * (total - 1) / max(wanted - 1, 1)) for n in range(wanted)})
        lines = repr(DataTable(table.columns, [table.rows[n] for n in picks])).replace("`", "'")
        block = (
            f"```\n{lines}"
            + (f"\n({len(picks)} of {total:,} rows)" if len(picks) < total else "")
            + "\n```"
        )
        if _length(block) <= room:
            return block
    return ""


def as_post(answer: Answer, study: Study | None = None) -> str:
    shown = study or study_of(answer) or answer
    figures = shown.labelled if isinstance(shown, Answer) else shown.written_up
    provenance = Provenance().add(shown) if isinstance(shown, Answer) else shown.provenance
    head = [
        f"**{_words(provenance.title(answer), 150)}** ({_words(provenance.game(answer), 60)})",
        _words(notes_words(answer.notes), 250),
        _words(shown.sentence, 400),
    ]
    tail = _words(" ".join(small_print(answer, provenance)), 600)
    room = MOST_CHARACTERS - sum(_length(part) + 2 for part in (*head, tail))
    scenario = TOO_LONG
    for case in (as_filed(answer), replace(as_filed(answer), notes="")):
        # Every string in the file is a TOML basic string, where this escape means a backtick.
        block = "```toml\n" + to_text(case).replace("`", "\\u0060") + "```"
        if _length(block) + 2 + min(_length(_table(figures, room)), 300) <= room:
            scenario = block
            break
    room -= _length(scenario) + 4
    fixed = "" if answer.scene else _words(fixed_inputs(answer, provenance), 300)
    # The scenario lists the fixed inputs too, so beside it they give way to the table.
    if scenario != TOO_LONG and (shown is answer or _length(fixed) + 2 + 300 > room):
        fixed = ""
    room -= _length(fixed) + 2 if fixed else 0
    # The table gives up rows for the notice, but a post never loses its scenario or its figures.
    credit = notice(answer, provenance)
    table = credit and _table(figures, room - _length(credit) - 2)
    if not table:
        credit, table = "", _table(figures, room)
    return "\n\n".join(filter(None, [*head, fixed, table, tail, credit, scenario]))
