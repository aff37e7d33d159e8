"""Finds the part of a description that tells of the main material.

The rest names the formation, the lesser constituents or the drilling, in the same words.
"""

import functools
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from service.soil.descriptions import words

MIXED = "mixed"
COARSE = ("sand", "gravel")
_FINE = ("clay", "silt", "peat")

_KINDS = [*words.ENGLISH, *words.OTHER_LANGUAGES, *words.UNSPACED]
# One group for each entry of _KINDS
_NOUN = re.compile(
    r"(?<![^\W\d])(?:{})(?![^\W\d])|(?:{})(?![质質])".format(
        "|".join(f"({n})" for n in (*words.ENGLISH.values(), *words.OTHER_LANGUAGES.values())),
        "|".join(f"({n})" for n in words.UNSPACED.values()),
    ),
    re.IGNORECASE,
)
# What shows that a noun is not the material: "gravel sized", "sand lenses", "Sand is fine"
_NOT_MATERIAL = re.compile(
    r"[\s-]*(?:sized?|smear|bound|rich|(?:in)?fill|grade\b|fragment|clast|lump|band|lens|parting"
    r"|pocket|seam|layer|lamina|nodule|content|matrix|is\b|are\b|formation|member|group|beds\b)",
    re.IGNORECASE,
)
_ADJACENT = re.compile(r"[\s-]+")
_JOINED = re.compile(r"\s*(?:/|&|\+|,?\s(?:and|or)\s)[^,]*", re.IGNORECASE)
_ABBREVIATED = re.compile(r"\b(v|m|med|mod|sl|occ|tr|lt|dk|approx)\.", re.IGNORECASE)
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_BRACKETED_TERM = re.compile(
    r"\(((?:very|soft|firm|stiff|hard|to|probably|possibly|[ ?])+)\)", re.IGNORECASE
)
# Brackets that hold the description itself: "MADE GROUND (soft clay)", "(Driller records sand)"
_TELLING_ASIDE = re.compile(r"(?<=made ground )\(.*\)|\((?:driller|foreman) .*\)", re.IGNORECASE)
_SENTENCE_END = re.compile(r"\.(?!\d)|[;\n。]| (?=(?:Sand|Gravel) is )")
_LABEL_END = re.compile(r":|\s[-–—]+\s")
_LESSER_PARTS = re.compile(
    r"\b(?:with|containing|including|traces?|tr|some|little|few|mit|met|avec|con|com|lẫn)\b"
    r"|\bw/|\bc/w\b|[夹含]",
    re.IGNORECASE,
)
# The word before the noun in "silty SAND" or "fat CLAY", but not in "THANET SAND"
_DESCRIPTIVE = re.compile(
    r"\b(?:(?:sand|silt|claye|gravell|peat|cobbl|chalk|shell)y|lean|fat|organic|elastic|graded"
    r"|fine|medium|coarse|grained|soft|firm|stiff|hard|loose|dense|weak|strong|weathered|brown"
    r"|gr[ae]y|black|and)\b",
    re.IGNORECASE,
)


class Principal(NamedTuple):
    material: str | None  # a soil type, MIXED or words.TOPSOIL
    before: str  # the words that lead up to its noun; all of them, if there is none
    after: str  # the rest of its sentence


@functools.lru_cache(maxsize=4096)
def principal(description: str) -> Principal:
    text = _ABBREVIATED.sub(r"\1 ", unicodedata.normalize("NFKC", description))
    if soil := words.symbol_soil(text):
        return Principal(soil, "", "")
    plain = _ASIDE.sub(" ", _BRACKETED_TERM.sub(r" \1 ", text))
    sentences = [sentence for sentence in _SENTENCE_END.split(plain) if sentence.strip()]
    for index, sentence in enumerate(sentences):
        if (found := _of_sentence(sentence)).material:
            # American logs go on after a semicolon: "Lean CLAY; brown; stiff".
            rest = sentences[index + 1 :] if ";" in plain else []
            return found._replace(after=",".join([found.after, *rest]))
    if aside := _TELLING_ASIDE.search(text):
        return _of_sentence(aside[0][1:-1])
    symbols = (words.symbol_soil(part) for part in (*_ASIDE.findall(text), text.split(",")[0]))
    return Principal(next(filter(None, symbols), None), sentences[0] if sentences else "", "")


def _of_sentence(sentence: str) -> Principal:
    label, *rest = _LABEL_END.split(sentence, maxsplit=1)
    first = _of_phrase(label)
    if not rest:
        return first
    second = _of_phrase(rest[0])
    is_formation = len(label.split()) > 1 and not _DESCRIPTIVE.search(label)
    if second.material and first.material != words.TOPSOIL and (is_formation or not first.material):
        return second
    return first._replace(after=f"{first.after},{rest[0]}")


def _of_phrase(phrase: str) -> Principal:
    lesser = _LESSER_PARTS.search(phrase)
    head_end = lesser.start() if lesser else len(phrase)
    nouns = list(_materials(phrase))
    # BS 5930 writes the principal noun in capitals, even after "grey with brown mottling".
    capitals = [] if phrase.isupper() else [noun for noun in nouns if noun[0].isupper()]
    in_head = [noun for noun in nouns if noun.start() < head_end]
    chosen = [noun for noun in capitals if noun in in_head] or in_head or capitals
    if not chosen:
        return Principal(None, phrase, "")
    first = chosen[0]
    material = _kind(first)
    if len(chosen) > 1 and _is_mixture(phrase, first, chosen[1]):
        material = MIXED
    return Principal(material, phrase[: first.start()], phrase[first.end() :])


def _is_mixture(phrase: str, first: re.Match[str], second: re.Match[str]) -> bool:
    """Of a fine and a coarse soil. "Clay and boulders" is a driller's boulder clay."""
    kinds = {_kind(first), _kind(second)}
    if kinds.isdisjoint(COARSE) or kinds.isdisjoint(_FINE):
        return False
    joined = _JOINED.fullmatch(phrase, first.end(), second.start())
    return bool(joined) and not second[0].lower().startswith(("boulder", "cobble"))


def _materials(phrase: str) -> Iterator[re.Match[str]]:
    nouns = list(_NOUN.finditer(phrase))
    for noun, following in zip(nouns, [*nouns[1:], None], strict=False):
        qualifies_next = (
            following is not None
            and _is_english(noun)
            and _is_english(following)
            and _ADJACENT.fullmatch(phrase, noun.end(), following.start())
            and _kind(noun) != words.TOPSOIL
        )
        if not qualifies_next and not _NOT_MATERIAL.match(phrase, noun.end()):
            yield noun


def _kind(noun: re.Match[str]) -> str:
    return _KINDS[(noun.lastindex or 1) - 1]


def _is_english(noun: re.Match[str]) -> bool:
    return (noun.lastindex or 1) <= len(words.ENGLISH)
