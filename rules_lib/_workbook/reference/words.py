"""A player's words, reduced to those that matter and to what they mean."""

import re
import tomllib
from collections.abc import Callable
from functools import lru_cache
from importlib.resources import files
from typing import Any

from snowballstemmer.english_stemmer import EnglishStemmer


def read(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text("utf-8"))


WORDING = read("wording")
FILLER = frozenset(WORDING["filler"].split())
stem: Callable[[str], str] = lru_cache(maxsize=8192)(EnglishStemmer().stemWord)
_SAME = {stem(w): stem(group.split()[0]) for group in WORDING["same"] for w in group.split()}
_JOINED = {term: word for word, terms in WORDING["joined"].items() for term in terms.split(", ")}
_JOIN = re.compile(rf"\b({'|'.join(sorted(_JOINED, key=len, reverse=True))})\b")


def all_words(text: str) -> list[str]:
    words = re.findall(r"\w+", re.sub(r"['’](s|re|m|ve|ll|d)\b|['’]", "", text.casefold()))
    return _JOIN.sub(lambda term: _JOINED[term[0]], " ".join(words)).split()


def key_words(text: str) -> list[str]:
    return [word for word in all_words(text) if word not in FILLER]


def meaning(word: str) -> str:
    """A stem that is the same for all of a word's forms and synonyms."""
    return _SAME.get(stem(word), stem(word))
