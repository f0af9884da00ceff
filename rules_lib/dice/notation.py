"""Dice as people write them: 2d6 + 3, 4d6kh3, 7d10!!kh3, 6d10>=8, 4dF or (3d6 + 2) / 2.

A formula is the same, with names for some of its numbers: (2 + speed / 10)d6 + size.
"""

import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Generic, NamedTuple, TypeAlias, TypeVar, cast

from rules_lib._common.names import nearest, quoted
from rules_lib._common.phrases import listing
from rules_lib.dice.terms import Condition, Term
from rules_lib.dice.throws import BareTotal, Dice, Faces, Throw
from rules_lib.errors import InputError

MOST_DICE, MOST_PIPS, LONGEST = 200, 20_000, 200
SIGNS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "x": operator.mul,
    "/": operator.floordiv,
}
_COMPARISON = r"\s* [<>]?= \s* -?\d+"
_FACES = rf"(?: {_COMPARISON} | \d+ )"
_TOKEN = re.compile(
    rf"""(?P<number>\d*) \s* d \s* (?P<sides>\d+|%|f)
        (?P<rerolls> (?:\s* ro? {_FACES}?)* )
        (?:\s* (?P<explodes>!!?) (?P<on>{_FACES})?)?
        (?:\s* (?P<keeps>k[hl]?|d[hl]) (?:\s* (?P<named>\d+))?)?
        (?P<counts>{_COMPARISON})?
    | \d+ | \S""",
    re.VERBOSE | re.ASCII,
)
# Players also write the ! after the count, as in 6d10>=8!. It is moved to its usual place.
_EXPLODES_LAST = re.compile(
    rf"(d \s* (\d+)) ({_COMPARISON}) \s* (!!?) ({_FACES})?", re.VERBOSE | re.ASCII
)
_BARE_SIGN = re.compile(r"(?<![=<>])([<>]) ?(-?\d+)", re.ASCII)
_SPELLINGS = str.maketrans({"−": "-", "–": "-", "×": "x", "*": "x", "÷": "/", "≥": ">=", "≤": "<="})
_EXAMPLES = "Write dice such as '3d6', '2d6 + 3', '4d6kh3', '3d6!', '2d6r1', '6d10>=8' or '4dF'."
_REROLLS_AND_EXPLODES = (
    "both rerolls and explodes, and rollers disagree on which comes first",
    "Roll each die in a Python loop, in the order that your game has.",
)


class BadDice(InputError):
    """Notation that can't be used.

    `fault` completes a sentence that starts with the notation. `advice` is a sentence, or blank.
    """

    fault: str
    advice: str


def bad_dice(given: object, fault: str, advice: str = "") -> BadDice:
    error = BadDice("dice.roll", f"{quoted(given)} {fault}. {advice or _EXAMPLES}")
    error.fault, error.advice = fault, advice
    return error


def _too_long(given: str) -> BadDice:
    return bad_dice(given, "is too long", "Write it with fewer terms.")


def _divides_by_0(given: str) -> BadDice:
    return bad_dice(given, "can divide by 0", "Divide by something that is never 0.")


Side = TypeVar("Side", covariant=True)


class Sum(NamedTuple, Generic[Side]):
    """Two parts of an expression, joined by one of the SIGNS."""

    left: Side
    sign: str
    right: Side


Part: TypeAlias = "int | Term | Sum[Part]"


@dataclass(frozen=True, eq=False)
class Notation:
    """Parsed dice notation: an expression tree, and its dice terms from left to right."""

    text: str
    """The standard spelling, such as 1d6 + 2 for "D6+2"."""
    whole: Part
    terms: tuple[Term, ...]

    def __str__(self) -> str:
        return self.text

    @property
    def has_dice(self) -> bool:
        return any(term.die.number for term in self.terms)

    @cached_property
    def is_plain(self) -> bool:
        """Whether all its dice are numbered from 1, and just added up."""
        return all(term == Term(term.die) for term in self.terms)

    def roll(self, dice: Dice, purpose: str) -> int:
        """Roll the terms from left to right, and work out the total."""
        try:
            return _rolled(self.whole, dice, purpose)
        except ZeroDivisionError:
            raise self.divides_by_0() from None

    def divides_by_0(self) -> BadDice:
        return _divides_by_0(self.text)


def _rolled(part: Part, dice: Dice, purpose: str) -> int:
    if isinstance(part, Term):
        return part.roll(dice, purpose)
    if isinstance(part, int):
        return part
    return SIGNS[part.sign](_rolled(part.left, dice, purpose), _rolled(part.right, dice, purpose))


class _Counted(NamedTuple):
    """Dice whose number is an expression, as in (n + 1)d6. The term's own number is never used."""

    number: "_FormulaPart"
    term: Term


_FormulaPart: TypeAlias = "int | str | Term | _Counted | Sum[_FormulaPart]"
"""A node of a formula's expression tree. A string is one of the formula's names."""


def _with_number(term: Term, number: int) -> Term:
    """The term with that many dice. The number kept or dropped is capped at that too."""
    keeps = term.keeps and f"{term.keeps[:2]}{min(number, int(term.keeps[2:]))}"
    return replace(term, die=Throw(number, term.die.sides), keeps=keeps)


def _filled_in(part: _FormulaPart, values: Mapping[str, int]) -> Part:
    """The expression with values in place of names, and the arithmetic done that needs no dice."""
    if isinstance(part, _Counted):
        part = _with_number(part.term, max(0, cast(int, _filled_in(part.number, values))))
    if isinstance(part, Term):
        return part if part.die.number else 0
    if not isinstance(part, Sum):
        return values[part] if isinstance(part, str) else part
    left, right = _filled_in(part.left, values), _filled_in(part.right, values)
    if isinstance(left, int) and isinstance(right, int):
        return SIGNS[part.sign](left, right)
    if isinstance(right, int) and right <= 0 and part.sign in "+-":
        return Sum(left, "+" if part.sign == "-" else "-", -right) if right else left
    return Sum(left, part.sign, right)


def _terms_in(part: Part) -> tuple[Term, ...]:
    if isinstance(part, Sum):
        return _terms_in(part.left) + _terms_in(part.right)
    return (part,) if isinstance(part, Term) else ()


def _text_of(part: Part, binding: int = 0) -> str:
    """An expression as text, in brackets if its precedence is below what `binding` asks for."""
    if not isinstance(part, Sum):
        return str(part)
    own = int(part.sign in "x/")
    text = f"{_text_of(part.left, own)} {part.sign} {_text_of(part.right, own + 1)}"
    return f"({text})" if own < binding else text


class Formula(NamedTuple):
    """Parsed dice notation that may have names in it."""

    text: str
    """The standard spelling, such as 1d6 + 2 for "D6+2"."""
    whole: _FormulaPart

    def filled_in(self, values: Mapping[str, int]) -> Notation:
        """The notation with `values` for its names.

        Division rounds down, and a count of dice is never below 0.

        >>> print(parsed_formula("(2 + n/10)d6 + n*2", ("n",)).filled_in({"n": 19}))
        3d6 + 38
        """
        try:
            whole = _filled_in(self.whole, values)
        except ZeroDivisionError:
            raise _divides_by_0(self.text) from None
        return Notation(_text_of(whole), whole, _terms_in(whole))


def _condition(written: str | None) -> Condition | None:
    if not written:
        return None
    number = written.lstrip(" <>=")
    return Condition(written.removesuffix(number).strip() or "=", int(number))


def _without_bare_signs(text: str, step: int) -> str:
    """Rewrite each > or < as >= or <=. With a `step` of 0, >7 becomes >=7, and with 1, >=8."""
    return _BARE_SIGN.sub(lambda m: f"{m[1]}={int(m[2]) + (step if m[1] == '>' else -step)}", text)


class _Parser:
    """A recursive-descent parser. Only a formula, which has `names`, may count dice as in (n)d6."""

    def __init__(self, given: str, names: tuple[str, ...] = ()) -> None:
        self._given, self._names = given, names
        if len(given) > LONGEST:
            raise _too_long(given)
        text = " ".join(given.lower().translate(_SPELLINGS).split())
        if bare := _BARE_SIGN.search(text):
            advice = (
                f"Write '{_without_bare_signs(text, 0)}' to include the {bare[2]}, or "
                f"'{_without_bare_signs(text, 1)}' to leave it out."
            )
            raise self._bad(f"has a bare {bare[1]}, which rollers disagree on", advice)
        text = _EXPLODES_LAST.sub(lambda m: f"{m[1]}{m[4]}{m[5] or m[2]}{m[3]}", text)
        self._left = [*(self._with_names() if names else _TOKEN).finditer(text)][::-1]
        self._tidy: list[str] = []
        self.terms: list[Term] = []

    def _with_names(self) -> re.Pattern[str]:
        """The pattern of a formula's tokens. Raises BadDice if the formula has an unknown name."""
        names = "|".join(sorted(self._names, key=len, reverse=True))
        for word in re.findall("[a-z_]+", self._given.lower()):
            if not re.fullmatch(f"({names}|[dfrokhlx])+", word):
                advice = f"{nearest(word, self._names)} It can use {listing(self._names)}.".strip()
                raise self._bad(f"has the unknown name {quoted(word)}", advice)
        return re.compile(f"{names} | {_TOKEN.pattern}", _TOKEN.flags)

    def read(self) -> Formula:
        whole = self._sum()
        if self._left:
            raise self._left_over()
        if len(tidy := "".join(self._tidy)) > LONGEST:
            raise _too_long(self._given)
        return Formula(tidy, whole)

    def _bad(self, fault: str = "can't be read", advice: str = "") -> BadDice:
        return bad_dice(self._given, fault, advice)

    def _left_over(self) -> BadDice:
        sign = self._left[-1][0] if self._left and self.terms else ""
        if sign == "r" and self.terms[-1].explodes:
            return self._bad(*_REROLLS_AND_EXPLODES)
        if sign in ("r", "!", "k"):
            order = "rerolls or an explosion, then what is kept, then what is counted"
            return self._bad(advice=f"Straight after the dice, write {order}, as in '4d6r1kh3>=5'.")
        if sign in ("<", ">", "="):
            advice = "Count dice as in '6d10>=8'. Compare a total in Python, outside the quotes."
            return self._bad(advice=advice)
        return self._bad()

    def _takes(self, *signs: str, layout: str = "{}") -> str:
        """Consume and return the next token if it is one of the `signs`, or else return ""."""
        if not self._left or self._left[-1][0] not in signs:
            return ""
        sign = self._left.pop()[0]
        self._tidy.append(layout.format(sign))
        return sign

    def _sum(self) -> _FormulaPart:
        part = self._product()
        while sign := self._takes("+", "-", layout=" {} "):
            part = Sum(part, sign, self._product())
        return part

    def _product(self) -> _FormulaPart:
        part = self._signed()
        while sign := self._takes("x", "/", layout=" {} "):
            part = Sum(part, sign, self._signed())
        return part

    def _signed(self) -> _FormulaPart:
        if not self._takes("-"):
            return self._single()
        if self._left and self._left[-1]["sides"]:  # Most likely f"{n}d6", with n below 0.
            advice = "To take dice away, write such as '0 - 1d6'."
            raise self._bad("has fewer than 0 dice", advice)
        return Sum(0, "-", self._single())

    def _bracketed(self) -> _FormulaPart:
        terms_before, part = len(self.terms), self._sum()
        if not self._takes(")"):
            raise self._left_over()
        after = self._left[-1] if self._left and self._names else None
        if not after or not after["sides"] or after["number"]:
            return part
        if len(self.terms) > terms_before:
            raise self._bad("rolls for its count of dice", "Use only numbers and names there.")
        term = self._term(self._left.pop(), is_counted=True)
        self._tidy.append(str(term).removeprefix("1"))
        return _Counted(part, term)

    def _single(self) -> _FormulaPart:
        if self._takes("("):
            return self._bracketed()
        if name := self._takes(*self._names):
            return name
        if not self._left:
            raise self._bad()
        token = self._left.pop()
        if not (token["sides"] or re.fullmatch("[0-9]+", token[0])):
            raise self._bad()
        part = self._term(token) if token["sides"] else int(token[0])
        self._tidy.append("0" if isinstance(part, Term) and not part.die.number else str(part))
        return part

    def _term(self, token: re.Match[str], is_counted: bool = False) -> Term:
        written, explodes = token["sides"], token["explodes"] or ""
        die = Throw(int(token["number"] or 1), int({"%": 100, "f": 3}.get(written, written)))
        keeps = {"k": "kh"}.get(token["keeps"], token["keeps"] or "")
        named = int(token["named"] or 1)
        rerolls = re.findall("(ro?)([^r]*)", token["rerolls"])
        term = Term(
            die,
            fate=written == "f",
            rerolls=tuple(filter(None, (_condition(faces.strip()) for _, faces in rerolls))),
            once="o" in token["rerolls"],
            explodes=explodes,
            explodes_on=_condition(token["on"]),
            keeps=keeps and f"{keeps}{named}",
            counts=_condition(token["counts"]),
        )
        if not die.sides:
            raise self._bad()
        if die.sides in (66, 666) and not (token["number"] or is_counted):
            digits = "d6 x 10 + d6" if die.sides == 66 else "d6 x 100 + d6 x 10 + d6"
            advice = (
                f"Write '{digits}' for a d6 for each digit, or '{die}' for one die with "
                f"{die.sides} sides."
            )
            raise self._bad("has two meanings", advice)
        if len(term.rerolls) < len(rerolls):
            advice = f"Write '{term.dice}r1' to reroll every 1, or '{term.dice}ro1' to do so once."
            raise self._bad("doesn't say which faces to reroll", advice)
        if len({kind for kind, _ in rerolls}) > 1:
            raise self._bad("has both r and ro, which rollers disagree on", "Use one or the other.")
        if (token["on"] or "").strip().startswith("="):
            advice = "To explode one face, write such as 'd6!5'. To count, write such as '6d6>=2'."
            raise self._bad("has a !=, which has two meanings", advice)
        self._check_faces(term)
        if explodes:
            self._check_explosion(term)
        if keeps and named > die.number and not is_counted:
            verb = "keep" if keeps[0] == "k" else "drop"
            advice = f"It can {verb} at most {die.number}."
            raise self._bad(f"{verb}s more dice than it throws", advice)
        self.terms.append(term)
        return term

    def _check_faces(self, term: Term) -> None:
        """Refuse a face that the die lacks, or rerolls that leave no face standing.

        This never lists the faces, since the die hasn't yet been checked for size.
        """
        low, high = term.faces[0], term.faces[-1]
        for each in (*term.rerolls, term.explodes_on, None if term.compounds else term.counts):
            if each and each.sign == "=" and each.number not in term.faces:
                advice = f"Its faces go from {low} to {high}."
                raise self._bad(f"names a face of {each.number}, which its die lacks", advice)
        # The lowest face that stands is the die's lowest, or comes just after a rerolled one.
        likely = [low, *(each.number + 1 for each in term.rerolls)]
        stands = (f in term.faces and not any(r.holds(f) for r in term.rerolls) for f in likely)
        if not term.once and not any(stands):
            raise self._bad("would be rerolled for ever", "Leave a face that isn't rerolled.")

    def _check_explosion(self, term: Term) -> None:
        die = term.die
        on = term.explodes_on or Condition("=", die.sides)
        if term.fate:
            raise self._bad("explodes Fate dice", "Only numbered dice can explode.")
        if term.rerolls:
            raise self._bad(*_REROLLS_AND_EXPLODES)
        if on.holds(1) and on.holds(die.sides):
            raise self._bad("would explode for ever", "Leave a face that doesn't explode.")
        if on.sign != "=" and not (on.holds(1) or on.holds(die.sides)):
            counting = replace(term, explodes_on=None, counts=on)
            advice = f"To explode the top face and count successes, write '{counting}'."
            raise self._bad("explodes on no face that its die has", advice)
        if term.explodes == "!" and term.keeps:
            advice = (
                f"Write '{replace(term, explodes='!!')}' if an extra roll is part of its die. If "
                "it is a die of its own, roll them with dice.pool."
            )
            raise self._bad("keeps or drops after a single !, which rollers disagree on", advice)


@lru_cache(maxsize=4096)
def parsed(text: str) -> Notation:
    """Parse dice notation, with no limit on the number or size of its dice."""
    parser = _Parser(text)
    read = parser.read()
    return Notation(read.text, cast(Part, read.whole), tuple(parser.terms))


@lru_cache(maxsize=256)
def parsed_formula(text: str, names: tuple[str, ...]) -> Formula:
    return _Parser(text, names).read()


@lru_cache(maxsize=4096, typed=True)
def _within_limits(given: str | Throw) -> Notation:
    read = parsed(str(given))
    for number, sides in (term.die for term in read.terms):
        if number > MOST_DICE or number * sides > MOST_PIPS:
            fault = f"is past the limit of {MOST_DICE} dice and {MOST_PIPS:,} pips a throw"
            raise bad_dice(given, fault, "Split it into smaller throws.")
    return read


def notation(given: str | Throw) -> Notation:
    """Parse dice notation, and check it against the limits on one throw."""
    if not isinstance(given, str | Throw):
        raise bad_dice(given, "is not text")
    return _within_limits(given)


def _only_adds_dice(part: Part) -> bool:
    if isinstance(part, Sum):
        return part.sign == "+" and _only_adds_dice(part.left) and _only_adds_dice(part.right)
    return isinstance(part, Term) and not (part.explodes or part.keeps or part.counts)


def pool_terms(given: str | Throw) -> tuple[Term, ...]:
    """Each group of dice in a pool."""
    try:
        read = notation(given)
    except BadDice as error:
        raise InputError("dice.pool", error.problem) from None
    if not _only_adds_dice(read.whole):
        raise InputError(
            "dice.pool",
            f"{quoted(given)} is not allowed. Give only dice, such as '6d10', 'd10 + 2d8' or "
            "'4d6r1', and keep, add, count or explode them in Python.",
        )
    return read.terms


def rolled_pool(given: str | Throw, dice: Dice, purpose: str) -> Faces:
    """Roll a pool's groups of dice from left to right, and return all the faces, highest first."""
    groups = [term.pool(dice, purpose) for term in pool_terms(given)]
    if len(groups) == 1:  # A BareTotal keeps its place among the typed throws.
        return groups[0]
    faces = sorted((face for group in groups for face in group), reverse=True)
    return BareTotal(faces) if BareTotal in map(type, groups) else tuple(faces)


def dice_in(given: str | Throw) -> tuple[str, ...]:
    """Each die of a pool, as notation of its own.

    >>> dice_in("d10 + 2d8r1 + dF")
    ('d10', 'd8r1', 'd8r1', 'dF')
    """
    terms = pool_terms(given)
    return tuple(die for t in terms for die in [str(t.summed(1))[1:]] * t.die.number)
