"""Write out numbers, money, times, dates and measures as they are said."""

import re
from collections.abc import Callable
from functools import cache, partial

from core.languages.accent import AccentCode
from core.languages.en.tables import read_table, rows_by
from core.languages.en.word_classes import word_class

MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
)  # fmt: skip
_MONTH = "|".join(MONTHS)
_NUMBER = r"(?:(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|(?<![\w.])\.\d+)"
_SCALES = {"k": "thousand", "m": "million", "bn": "billion", "b": "billion"}
_HALF_DAY = r"\s?(?P<half>[AaPp])\.?[Mm]\b(?:\.(?!\s+[A-Z]|\s*$))?"
_MOST_DIGITS = 15  # a longer number is read digit by digit

Match = re.Match[str]
NumberRule = Callable[[Match, AccentCode], str]


def spell_numbers(text: str, accent: AccentCode) -> str:
    """Write out every number. The rules apply in turn, the most particular first."""
    for pattern, rule in _rules() if re.search(r"\d", text) else ():
        text = pattern.sub(partial(_apply_rule, rule, accent), text)
    return text


def _apply_rule(rule: NumberRule, accent: AccentCode, match: Match) -> str:
    return f" {rule(match, accent)} "


def in_words(number: int, accent: AccentCode, form: str = "cardinal") -> str:
    """The number as a cardinal, ordinal or year. Only the British say "and" after "hundred"."""
    from num2words import num2words

    words = re.sub("[-,]", " ", num2words(number, to=form))
    return " ".join(word for word in words.split() if word != "and" or accent == "gb")


def _digits(digits: str, accent: AccentCode, nought: str = "oh") -> str:
    return " ".join(in_words(int(digit), accent) if digit != "0" else nought for digit in digits)


def _amount(written: str, accent: AccentCode) -> str:
    whole, _, fraction = written.replace(",", "").partition(".")
    if len(whole) > _MOST_DIGITS or (len(whole) > 1 and whole[0] == "0"):
        words = _digits(whole, accent)
    else:
        words = in_words(int(whole), accent) if whole else ""
    return f"{words} point {_digits(fraction, accent, 'zero')}" if fraction else words


def _year(digits: str, accent: AccentCode) -> str:
    return in_words(int(digits), accent, "year") if digits[0] != "0" else _digits(digits, accent)


def _is_before_noun(match: Match) -> bool:
    """Whether an amount stands before a noun, as in "a $5 bill", and so takes no plural."""
    after = re.match(r"[ -]([a-z]+)", match.string[match.end() :])
    article = re.search(r"\b[Aa]n? $", match.string[max(match.start() - 5, 0) : match.start()])
    return bool(article and after and not word_class(after[1]))


def _money(match: Match, accent: AccentCode) -> str:
    currency, amount = rows_by("symbols", "sign")[match["sign"]], match["amount"]
    plural = currency["said"] if _is_before_noun(match) else currency["plural"]
    if scale := match.groupdict().get("scale"):
        return f"{_amount(amount, accent)} {_SCALES.get(scale.lower(), scale)} {plural}"
    parts = re.fullmatch(r"([\d,]*?)(?:[.,](\d\d)|\.(\d))?", amount)
    if not parts or not currency["hundredth"]:
        return f"{_amount(amount, accent)} {plural}"
    whole, small = parts[1] or "0", int(parts[2] or f"{parts[3] or 0}0")
    words = [f"{_amount(whole, accent)} {currency['said'] if whole == '1' else plural}"]
    if small:
        coin = currency["hundredth" if small == 1 else "hundredths"]
        words = [*words[: whole != "0"], f"{in_words(small, accent)} {coin}"]
    return " and ".join(words)


def _time(match: Match, accent: AccentCode) -> str:
    hour, minute, half = int(match["hour"]), int(match["minute"] or 0), match["half"]
    words = in_words(hour, accent)
    if minute:
        words += f"{' oh' * (minute < 10)} {in_words(minute, accent)}"
    elif not half and not re.match(r"\s*o'clock", match.string[match.end() :]):
        words += " o'clock" if 0 < hour <= 12 else " hundred"
    return f"{words} {half.lower()}.m" if half else words


def _date(match: Match, accent: AccentCode) -> str:
    """Where day and month could be either, the order is the one used with the accent."""
    first, second, year = int(match["first"]), int(match["second"]), match["year"]
    iso = match.start("year") < match.start("first")
    month_first = iso or second > 12 or (accent == "us" and first <= 12)
    month, day = (first, second) if month_first else (second, first)
    if not (1 <= month <= 12 and 1 <= day <= 31):
        return ", ".join(re.split(r"\D", match[0]))
    name, nth = MONTHS[month - 1], in_words(day, accent, "ordinal")
    words = f"{name} {nth}" if accent == "us" else f"the {nth} of {name}"
    return f"{words} {_year(year, accent)}"


def _day_of_month(match: Match, accent: AccentCode) -> str:
    return f"{match['the'] or 'the'} {in_words(int(match['day']), accent, 'ordinal')} of"


def _month_and_day(match: Match, accent: AccentCode) -> str:
    nth = in_words(int(match["day"]), accent, "ordinal")
    return f"{match['month']} {'the ' * (accent == 'gb')}{nth}"


def _decade(match: Match, accent: AccentCode) -> str:
    words = _year(match[1], accent) if len(match[1]) == 4 else _amount(match[1], accent)
    words = words.removeprefix("one ") if match[1].endswith("00") else words
    return re.sub("y$", "ie", words) + ("es" if words.endswith("x") else "s")


def _fraction(match: Match, accent: AccentCode) -> str:
    top, bottom = int(match["top"]), int(match["bottom"])
    if not 0 < top < bottom or (bottom > 10 and bottom not in (12, 16, 32, 100)):
        link = " out of " if bottom % 5 == 0 and top < bottom else " "
        return f"{match['whole'] or ''} {match['top']}{link}{match['bottom']}"
    part = {2: "half", 4: "quarter"}.get(bottom) or in_words(bottom, accent, "ordinal")
    count = "a" if top == 1 and match["whole"] and bottom != 8 else in_words(top, accent)
    words = f"{count} {part.removeprefix('one ')}{'s' * (top > 1)}"
    return f"{match['whole']} and {words}" if match["whole"] else words


def _measure(match: Match, accent: AccentCode) -> str:
    one, several = _units()[match["unit"]].split(",")
    name = one if match["amount"] == "1" or _is_before_noun(match) else several
    return f"{_amount(match['amount'], accent)} {name}"


def _regroup_digits(match: Match, accent: AccentCode) -> str:
    """Rewrite "10 000" and "1.234,56" with English separators."""
    return match[0].translate(str.maketrans(" .,", ",,."))


def _telephone(match: Match, accent: AccentCode) -> str:
    return ", ".join(_digits(group, accent) for group in re.findall(r"\d+", match[0]))


def _year_or_amount(match: Match, accent: AccentCode) -> str:
    """Four digits from 1100 to 2099 are a year, unless they count something."""
    counts = re.match(r" +(people|[a-z]{3,}[^su\W]s)\b", match.string[match.end() :])
    dated = re.search(r"\b([Ii]n|[Ss]ince) +$", match.string[: match.start()][-9:])
    if re.fullmatch(r"1[1-9]\d\d|20\d\d|1066", match[0]) and (dated or not counts):
        return _year(match[0], accent)
    return _amount(match[0], accent)


@cache
def _units() -> dict[str, str]:
    return {
        row["written"]: row["said"] for row in read_table("abbreviations") if row["when"] == "unit"
    }


@cache
def _rules() -> tuple[tuple[re.Pattern[str], NumberRule], ...]:
    signs = "".join(row["sign"] for row in read_table("symbols") if row["plural"])
    units = "|".join(map(re.escape, sorted(_units(), key=len, reverse=True)))
    sign, cents = f"(?P<sign>[{signs}])", rf"(?P<amount>\d+,\d\d(?!\d)|{_NUMBER})"
    scale = r"(?:\s?(?P<scale>thousand|[mb]illion|trillion|(?<=\d)(?i:bn|[kmb]))\b)?"
    day = r"(?P<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?\b"
    clock = r"(?:2[0-3]|[01]?\d)\.[0-5][05]"
    amount = rf"\d| ?(?:[%{signs}]|(?:{units}|each|per|percent|[a-z]+[^su\W]s)\b)"
    rules: list[tuple[str, NumberRule]] = [
        (
            rf"\b(?i:(?:at|until|till) {clock}|(?:from|between) {clock}(?: to | and |[-–]){clock})"
            rf"(?!{amount})",
            lambda match, accent: match[0].replace(".", ":"),
        ),
        (r"(?<![\d,.])(?<!\d )[1-9]\d{0,2}( \d{3})* 0\d\d\b(?! \d)", _regroup_digits),
        (r"(?<![\d,.])[1-9]\d{0,2}(\.\d{3})+,\d+", _regroup_digits),
        (r"(?<=[Cc]all |[Dd]ial )\d{3}\b(?![ ,.-]?\d)", _telephone),
        (
            rf"{sign}({_NUMBER})[-–](?P<amount>{_NUMBER}){scale}",
            lambda match, accent: f"{match[2]} to {_money(match, accent)}",
        ),
        (r"\b(?P<year>\d{4})-(?P<first>\d\d)-(?P<second>\d\d)\b", _date),
        (r"\b(?P<first>\d\d?)([/.-])(?P<second>\d\d?)\2(?P<year>\d{4}|(?<=/)\d\d)\b", _date),
        (
            r"(?<![\d,.])((\(\d{3}\) ?|\d{3}[-.])?\d{3}-\d{4}|0\d{2,4}( \d{3,6}){1,2})\b",
            _telephone,
        ),
        (r"(?<![\w.,)–-])[-−–](?=\d)|(?<=\d) ?[-–] ?(?=[\d.]+ ?=)", lambda match, accent: "minus"),
        (
            rf"(?:(?<=\d)|(?<=\d[ap]m|\dst|\dnd|\drd|\dth))(?:[-–]| – )(?=[{signs}]?\d)",
            lambda match, accent: "to",
        ),
        (r"#(?=\d)", lambda match, accent: "number"),
        (rf"{sign} ?{cents}{scale}", _money),
        (rf"{cents} ?{sign}", _money),
        (rf"\b(?P<hour>1[0-2]|0?[1-9])(?:[:.](?P<minute>[0-5]\d))?{_HALF_DAY}", _time),
        (r"\b(?P<hour>2[0-4]|[01]?\d):(?P<minute>[0-5]\d)(?!\d)(?P<half>)", _time),
        (r"(?<=\d):(?=\d)", lambda match, accent: "to"),
        (r"(?<=\d) ?[x*] ?(?=\d)", lambda match, accent: "times"),
        (rf"(?:\b(?P<the>[Tt]he) +)?(?<![\d.,]){day}(?: of)?(?= +(?:{_MONTH})\b)", _day_of_month),
        (rf"\b(?P<month>{_MONTH}) +{day}", _month_and_day),
        (
            r"(?<!\d)(\d{1,3}(?:,\d{3}){1,4}|\d{1,15})(?i:st|nd|rd|th)\b",
            lambda match, accent: in_words(int(match[1].replace(",", "")), accent, "ordinal"),
        ),
        (r"'?\b(\d{1,4})'?s\b", _decade),
        (r"\b(?:(?P<whole>\d+) +)?(?P<top>\d{1,3})[/⁄](?P<bottom>\d{1,3})\b", _fraction),
        (r"\b(\d)' ?(\d\d?)(?:\"|'')", lambda match, accent: f"{match[1]} foot {match[2]}"),
        (rf"(?<![^\W\d])(?P<amount>{_NUMBER})[ -]?(?P<unit>{units})(?![\w'])", _measure),
        (r"\b\d+(?:\.\d+){2,}", lambda match, accent: match[0].replace(".", " point ")),
        (_NUMBER, _year_or_amount),
    ]
    return tuple((re.compile(pattern), rule) for pattern, rule in rules)
