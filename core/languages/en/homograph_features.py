"""The features of a word's context that the homograph model scores."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

from core.languages.en.dictionary_files import in_cmu
from core.languages.en.word_classes import SUBJECTS, word_class
from core.languages.tokens import Token

_SUFFIXES = re.compile(
    r"(?:(?P<adverb>ly)|(?P<ing>ing)|(?P<ed>ed)|(?P<genitive>'s)"
    r"|(?P<adjective>ous|ive|al|ic|ful|less|[ai]ble|ary|ish|est|lar|ian)"
    r"|(?P<noun>ion|ment|ness|ity|[ae]nce|ism|ship|ure|ist|[eo]r)|(?P<s>[^sui]s))$"
)
_SKIPPED = ("adverb", "-adverb", "not")
_TOPICAL = ("", "adjective", "adverb", "past", "participle", "article")
_TENSES = {"be", "have", "modal", "do", "to", "-ed", "past"}
_SMALL_IN_HEADINGS = ("number", "article", "conjunction", "of")
_CLAUSE_STARTS = SUBJECTS - {"it"} | {
    "relative",
    "question",
    "subordinator",
    "that",
    "to",
    "of",
    ".",
}
_PAST_TIME = re.compile(
    r"\b(yesterday|ago|"
    r"(?<!the )last (night|week(end)?|month|year|term|time|summer|winter|\w+day))\b"
)


def is_heading(tokens: Sequence[Token], index: int) -> bool:
    """True in "Unit 3 Reading", where every word has a capital and so none marks a name."""
    near = tokens[max(index - 4, 0) : index + 5]
    return all(t.text[0].isupper() or word_class(t.text) in _SMALL_IN_HEADINGS for t in near)


def is_dated_past(tokens: Sequence[Token], index: int) -> bool:
    """Whether a verb straight after its subject has "yesterday" or the like in its own clause."""
    left = _words_outward(tokens, range(index - 1, max(index - 3, -1), -1), before=True)
    if word_class(left[0]) not in SUBJECTS or word_class(left[1]) in ("do", "modal"):
        return False
    right = _words_outward(tokens, range(index, min(index + 25, len(tokens))), before=False)[1:]
    clause = takewhile(lambda word: _coarse_tag(word) not in _CLAUSE_STARTS, right)
    return bool(_PAST_TIME.search(" ".join(clause).lower()))


def context_features(tokens: Sequence[Token], index: int) -> tuple[list[str], list[str]]:
    """The features that suggest the word's part of speech, and those that suggest the topic.

    The names of the features are hashed to find their weights, so they must not change.
    """
    left = _words_outward(tokens, range(index - 1, max(index - 25, -1), -1), before=True)
    right = _words_outward(tokens, range(index, min(index + 25, len(tokens))), before=False)[1:]
    word = tokens[index].text
    w1, w2 = (each.lower() for each in left[:2])
    v1, v2 = (each.lower() for each in right[:2])
    lefts, rights = [_coarse_tag(each) for each in left], [_coarse_tag(each) for each in right]
    (l1, l2, l3), (r1, r2) = lefts[:3], rights[:2]
    head, behind = [kind for kind in lefts if kind not in _SKIPPED][:2]
    # The nearest function word says what sort of phrase this is: "the old steel | ...".
    small = next(kind for kind in lefts if kind[0] != "-" and kind not in ("adjective", "number"))
    ahead = next(kind for kind in rights if kind[0] != "-" and kind not in ("adjective", "number"))
    tense = next((kind for kind in lefts if kind in _TENSES), "none")
    case = "start" if w1 == "." else "capital" if word[0].isupper() else "small"
    form = "s" if word.endswith("s") and not word.endswith("ss") else ""
    grammar = [
        "bias", f"case {case}", f"w1 {w1}", f"v1 {v1}", f"w2 {w2}", f"v2 {v2}",
        f"w21 {w2} {w1}", f"v12 {v1} {v2}", f"wv {w1} {v1}", f"l {l1}", f"r {r1}", f"l2 {l2}",
        f"r2 {r2}", f"ll {l2} {l1}", f"rr {r1} {r2}", f"lr {l1} {r1}", f"lll {l3} {l2} {l1}",
        f"w2l {w2} {l1}", f"l2w {l2} {w1}", f"lv {l1} {v1}", f"head {head} {form}",
        f"heads {behind} {head}", f"small {small} {l1} {form}", f"ahead {r1} {ahead}",
        f"tense {tense}", f"tense {tense} {l1}",
        f"case {case} {l1} {r1}", f"end {w1[-3:]}", f"next end {v1[-3:]}", f"form {form} {l1}",
        f"form {form} r {r1}",
    ]  # fmt: skip
    words = {each.lower() for each in (*left, *right) if word_class(each) in _TOPICAL}
    topic = [f"near {each[:6]}" for each in sorted(words)]
    topic += [f"with {kind}" for kind in sorted({*lefts, *rights} & _TENSES)]
    return grammar, topic


def _words_outward(tokens: Sequence[Token], indices: range, before: bool) -> list[str]:
    """The words and commas from the word outward, padded with full stops beyond the sentence."""
    found = []
    for token in (tokens[place] for place in indices):
        mark = [","] * (token.pause == "comma")
        ends = token.pause not in ("", "comma")
        if not (before and ends):
            found += [*mark, token.text] if before else [token.text, *mark]
        if ends:
            break
    return [*found, ".", ".", "."]


@lru_cache(maxsize=20_000)
def _coarse_tag(word: str) -> str:
    """A function word's class or, after a hyphen, the class that another word's form suggests."""
    small = word.lower()
    if word in ".," or word_class(small):
        return word_class(small) or word
    suffix = _SUFFIXES.search(small[2:])
    if word[0].isupper() and not (suffix and suffix.lastgroup in ("genitive", "s", "adverb")):
        return "-name"
    if suffix:
        return f"-{suffix.lastgroup}"
    stem = small.removesuffix("e")
    verb = in_cmu(f"{stem}ing") or in_cmu(f"{small}{small[-1]}ing")
    return "-word" + "v" * verb + "a" * in_cmu(f"{small}ly") + "n" * in_cmu(f"{small}s")
