"""A teacher's list, pasted or in a file, as the items of a lesson."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import get_args

from core.animation.edits import Edits, choose_pronunciation
from core.animation.timing import plan_timeline
from core.languages.accent import AccentCode
from core.languages.registry import DEFAULT_ACCENT, accent_aliases, accents, is_in_phone_alphabet
from core.lesson.lesson import MAX_ITEMS, PATTERNS, Item, Pattern, PatternStep, Utterance
from core.lesson.lists.cells import VERSUS, is_other_script
from core.lesson.lists.columns import CellRow, ListEntry, read_entries
from core.lesson.lists.rows import LIST_ENDINGS as LIST_ENDINGS
from core.lesson.lists.rows import SHEETS, TABLES, read_rows, split_rows
from core.lesson.media import read_illustration
from core.runtime.errors import InputError
from core.runtime.progress import QUIET, Progress

ACCENTS = accent_aliases()
_BULLET = re.compile(r"\A(?:[•◦▪‣·*–—-]\s+|\d{1,4}(?:[.)]\s+|[)、]\s*|\.(?=[A-Za-z]{3})))")
_ACCENT = re.compile(rf"(.*?)\s*\(({'|'.join(ACCENTS)})\)", re.IGNORECASE)
_SLASHED_PAIR = re.compile(r"([A-Za-z'’-]+)(?:/| / )([A-Za-z'’-]+)")
_WITH_IPA = re.compile(r"([A-Za-z'’-]+)[\s:–—-]+(/[^/]+/|\[[^\]]+\])[\s:–—-]*(.*)")


@dataclass(frozen=True)
class WordList:
    title: str
    items: tuple[Item, ...]


def read_list(
    path: Path, accent: AccentCode = DEFAULT_ACCENT, progress: Progress = QUIET
) -> WordList:
    """Pictures are looked for beside the list."""
    table = path.suffix.lower() in (*TABLES, *SHEETS)
    title, rows = read_rows(path, progress)
    listed = _word_list(rows, table, str(path), path.parent, accent, progress)
    return replace(listed, title=title or listed.title)


def parse_list(
    text: str, accent: AccentCode = DEFAULT_ACCENT, progress: Progress = QUIET
) -> WordList:
    rows = split_rows(text, "The list")
    return _word_list(rows, "\t" in text, "The list", Path(), accent, progress)


def read_pattern(text: str) -> Pattern:
    """Read the names of steps, with any separators, or the name of a ready-made pattern."""
    named = {name.lower(): steps for name, steps in PATTERNS.items()}
    steps = named.get(text.strip().lower()) or tuple(re.findall(r"\w+", text.lower()))
    if not 0 < len(steps) <= 32 or not set(steps) <= set(get_args(PatternStep)):
        raise InputError(
            f'"{text}" is not a pattern; list steps from {", ".join(get_args(PatternStep))}.'
        )
    return steps


def _word_list(
    rows: list[CellRow],
    table: bool,
    source: str,
    folder: Path,
    accent: AccentCode,
    progress: Progress,
) -> WordList:
    if sum(map(any, rows)) > MAX_ITEMS:
        raise InputError(f"{source} has over {MAX_ITEMS} rows, the most in a lesson; split it.")
    title, entries = read_entries(rows, table) if any(map(any, rows)) else ("", [])
    items = []
    for done, entry in enumerate(entries):
        progress.report("Reading the list", done / len(entries))
        faults: list[InputError] = []
        if entry.text or entry.pronunciation:
            items.append(_item(entry, folder, accent, faults))
        elif entry != ListEntry(entry.row):
            faults.append(InputError("it has no word, so it is left out."))
        for fault in faults:
            progress.warn(f"{source}, row {entry.row}: {fault}")
    if not items:
        raise InputError(f"{source} has no words in it; put one on each line.")
    return WordList(title, tuple(items))


def _item(entry: ListEntry, folder: Path, accent: AccentCode, faults: list[InputError]) -> Item:
    """A part that cannot be read goes to `faults`, and the rest of the row is kept."""
    entry = _split_cell(replace(entry, text=_BULLET.sub("", entry.text)), accent)
    item = Item(note=entry.note, key_sound=entry.key_sound.strip("/"))
    if entry.picture:
        with _collect_errors(faults):
            item = replace(
                item, picture=read_illustration(folder / entry.picture.replace("\\", "/"))
            )
    if entry.pattern:
        with _collect_errors(faults):
            item = replace(item, pattern=read_pattern(entry.pattern))
    if entry.text.startswith("#"):
        return replace(item, kind="title", said=Utterance(entry.text.lstrip("# ")))
    if entry.accent and entry.accent.lower() not in ACCENTS:
        known = " or ".join(accents())
        faults.append(InputError(f'"{entry.accent}" is not an accent; use {known}.'))
    texts = [entry.text, entry.versus] if entry.versus else _sides(entry.text)
    sounds = [entry.pronunciation]
    if len(texts) == 2:
        sounds = re.split(rf"{VERSUS.pattern}|(?<=[/\]}}])[\s,;/]+(?=[/\[{{])", sounds[0])
    said = [
        _utterance(text, ipa, ACCENTS.get(entry.accent.lower()), accent, faults)
        for text, ipa in zip(texts, [*sounds, ""], strict=False)
    ]
    if len(said) == 2:
        return replace(item, kind="comparison", said=said[0], versus=said[1])
    return replace(item, said=said[0])


def _split_cell(entry: ListEntry, accent: AccentCode) -> ListEntry:
    """Split a cell such as "think /θɪŋk/ 想" into its text, pronunciation and note."""
    if entry.text.startswith("#"):
        return entry
    words = entry.text.split()
    foreign = next((n for n, word in enumerate(words) if is_other_script(word)), 0)
    text, notes = entry.text, []
    if foreign:
        text, notes = " ".join(words[:foreign]).rstrip(" :=–—-"), [" ".join(words[foreign:])]
    found = _WITH_IPA.fullmatch(text)
    if found and not entry.pronunciation and _sounds_like(found[1], found[2], accent):
        text, entry, notes = found[1], replace(entry, pronunciation=found[2]), [found[3], *notes]
    return replace(entry, text=text, note=" · ".join(filter(None, (*notes, entry.note))))


def _sounds_like(word: str, ipa: str, accent: AccentCode) -> bool:
    """Whether `ipa` transcribes `word`: true for "think /θɪŋk/", false for "say /θ/"."""
    try:
        timelines = (plan_timeline(text, accent) for text in (word, f"/{ipa[1:-1]}/"))
        first, second = ([phone.symbol[0] for phone in each.phones] for each in timelines)
    except InputError:
        return False
    return len(second) > 1 and SequenceMatcher(None, first, second).ratio() >= 0.5


def _sides(text: str) -> list[str]:
    slashed = _SLASHED_PAIR.fullmatch(text)
    return list(slashed.groups()) if slashed else VERSUS.split(text, maxsplit=1)


def _utterance(
    text: str, sounds: str, own: AccentCode | None, usual: AccentCode, faults: list[InputError]
) -> Utterance:
    """If `sounds` cannot be read, the dictionary's pronunciation is kept."""
    if marked := _ACCENT.fullmatch(text):
        text, own = marked[1], ACCENTS[marked[2].lower()]
    first = re.match(r"[/\[]([^/\]]+)|\{([^}]+)|[^,;]*", sounds)  # a dictionary may give several
    assert first is not None
    codes = first[2] or (first[0] if is_in_phone_alphabet(first[0]) else "")
    parts = [f"{{{codes}}}"] if codes else (first[1] or first[0]).split()
    typed = parts[0] if codes else f"/{' '.join(parts)}/"
    if parts and not text:
        text, parts = typed, []
    edits: Edits = ()
    with _collect_errors(faults):
        timeline = plan_timeline(text, own or usual)
        if parts and len(timeline.words) == 1:
            parts = [" ".join(parts)]
        if parts and len(parts) != len(timeline.words):
            raise InputError(
                f'"{text}" has {len(timeline.words)} words and its pronunciation {len(parts)}; '
                "put a space between the words of each."
            )
        for word, part in enumerate(parts):
            edits = choose_pronunciation(edits, timeline, word, part)
    return Utterance(text, own, edits)


@contextmanager
def _collect_errors(faults: list[InputError]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        faults.append(error)
