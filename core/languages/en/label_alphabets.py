"""The alphabets in which TextGrids label English phones, from the labels_*.tsv tables."""

import re
from functools import cache, partial

from core.languages.accent import AccentCode
from core.languages.en.arpabet import parse_label
from core.languages.en.ipa import parse_ipa
from core.languages.en.tables import read_table, rows_by
from core.languages.language import LabelAlphabet
from core.phonetics.words import Pronunciation
from core.runtime.errors import InputError


def _parse_mfa(label: str, following: str, accent: AccentCode) -> Pronunciation:
    ipa = _look_up("labels_mfa", label, following)
    # The table's /oʊ/ is the vowel of "goat" in either accent, which a plain o stands for.
    return parse_ipa(label if ipa is None else ipa.replace("oʊ", "o"), accent)


def _parse_timit(label: str, following: str, accent: AccentCode) -> Pronunciation:
    ipa = _look_up("labels_timit", label.lower(), following.lower())
    return parse_label(label) if ipa is None else parse_ipa(ipa, "us")


def _parse_sampa(label: str, following: str, accent: AccentCode) -> Pronunciation:
    if not label.isascii():
        raise InputError(f"“{label}” is not SAMPA, as the other labels are; use one alphabet.")
    return _parse_pieces("labels_sampa", label, following, accent)


def _parse_pieces(table: str, label: str, following: str, accent: AccentCode) -> Pronunciation:
    rows = rows_by(table, "piece")
    return parse_ipa(_piece_pattern(table).sub(lambda piece: rows[piece[0]]["ipa"], label), accent)


def _look_up(table: str, label: str, following: str) -> str | None:
    for row in read_table(table):
        if row["label"] == label and (not row["before"] or following in row["before"].split()):
            return row["ipa"]
    return None


@cache
def _piece_pattern(table: str) -> re.Pattern[str]:
    longest_first = sorted(rows_by(table, "piece"), key=len, reverse=True)
    return re.compile("|".join(map(re.escape, longest_first)))


def _approximate(table: str) -> dict[str, str]:
    return {row["label"]: row["approximate"] for row in read_table(table) if row["approximate"]}


LABEL_ALPHABETS = (
    LabelAlphabet("ARPAbet", lambda label, following, accent: parse_label(label)),
    LabelAlphabet("MFA's IPA", _parse_mfa, _approximate("labels_mfa")),
    LabelAlphabet("TIMIT", _parse_timit, _approximate("labels_timit")),
    LabelAlphabet("SAMPA", _parse_sampa),
    LabelAlphabet("Praat's trigraphs", partial(_parse_pieces, "labels_praat")),
)
