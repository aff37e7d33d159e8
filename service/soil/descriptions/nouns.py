"""Finds the nouns in a phrase that name its material."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from service.soil.descriptions import words

_KINDS = [*words.ENGLISH, *words.OTHER_LANGUAGES, *words.UNSPACED]
# One group for each entry of _KINDS
_NOUN = re.compile(
    r"(?<![^\W\d])(?:{})(?![^\W\d])|(?:{})(?![质質])".format(
        "|".join(f"({n})" for n in (*words.ENGLISH.values(), *words.OTHER_LANGUAGES.values())),
        "|".join(f"({n})" for n in words.UNSPACED.values()),
    ),
    re.IGNORECASE,
)
_WORD = re.compile(r"[A-Za-z]+(?: (?:soil|SOIL|Soil|earth|EARTH)\b)?")
# What shows that a noun is not the material: "gravel sized", "sand lenses", "Sand is fine"
_NOT_MATERIAL = re.compile(
    r"[\s-]*(?:sized?|smear|bound|rich|(?:in)?fill|grade\b|fragment|clast|lump|band|lens|parting"
    r"|pocket|seam|layer|lamina|nodule|content|matrix|is\b|are\b|formation|member|group|beds\b)",
    re.IGNORECASE,
)


class Noun(NamedTuple):
    kind: str
    is_english: bool
    start: int
    end: int
    word: str


def materials(phrase: str) -> Iterator[Noun]:
    nouns = [
        Noun(_KINDS[group - 1], group <= len(words.ENGLISH), found.start(), found.end(), found[0])
        for group, found in _matches(phrase)
    ]
    for index, noun in enumerate(nouns, 1):
        if index < len(nouns) and _qualifies(noun, nouns[index], phrase):
            continue
        if not _NOT_MATERIAL.match(phrase, noun.end):
            yield noun


def _matches(phrase: str) -> list[tuple[int, re.Match[str]]]:
    if not phrase.isascii():
        return [(found.lastindex or 1, found) for found in _NOUN.finditer(phrase)]
    # Looking each word up is many times faster than trying the pattern at each letter.
    return [(group, found) for found in _WORD.finditer(phrase) if (group := _group(found[0]))]


@functools.lru_cache(maxsize=8192)
def _group(word: str) -> int | None:
    found = _NOUN.match(word)
    return found.lastindex if found else None


def _qualifies(noun: Noun, following: Noun, phrase: str) -> bool:
    """As "boulder" does in "boulder clay"."""
    is_adjacent = not phrase[noun.end : following.start].strip(" -")
    return is_adjacent and noun.is_english and following.is_english and noun.kind != words.TOPSOIL
