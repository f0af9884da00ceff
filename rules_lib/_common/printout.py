"""What a designer's code prints, cut short so that a flood can't fill the memory or a page."""

import io

MOST_CHARACTERS = 20_000


class Printout(io.StringIO):
    """A text stream that keeps its first MOST_CHARACTERS, and counts the rest."""

    _room, _left_out = MOST_CHARACTERS, 0

    def write(self, text: str) -> int:
        kept = super().write(text[: self._room])
        self._room -= kept
        self._left_out += len(text) - kept
        return len(text)

    def getvalue(self) -> str:
        rest = f"\n… and {self._left_out:,} more characters, which are left out.\n"
        return super().getvalue() + (rest if self._left_out else "")

    def take(self) -> str:
        """Remove and return what has been printed. It counts toward the limit until `clear`."""
        text, self._left_out = self.getvalue(), 0
        self.seek(0)
        self.truncate()
        return text

    def clear(self) -> None:
        self.take()
        self._room = MOST_CHARACTERS


def cut_short(text: str) -> str:
    printout = Printout()
    printout.write(text)
    return printout.getvalue()
