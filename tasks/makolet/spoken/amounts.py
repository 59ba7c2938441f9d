"""Money, measures, ranges and plain numbers."""

import re
import unicodedata

from makolet.spoken import numbers
from makolet.spoken.numbers import NUMBER

# One, many, and the same for the hundredth part.
_SHEKEL = ("shekel", "shekels", "agora", "agorot")
_DOLLAR = ("dollar", "dollars", "cent", "cents")
_EURO = ("euro", "euros", "cent", "cents")
_POUND = ("pound", "pounds", "penny", "pence")
_CURRENCIES = {"₪": _SHEKEL, "NIS": _SHEKEL, "nis": _SHEKEL, "ILS": _SHEKEL, "US$": _DOLLAR}
_CURRENCIES |= {"$": _DOLLAR, "USD": _DOLLAR, "€": _EURO, "EUR": _EURO, "£": _POUND, "GBP": _POUND}
_CURRENCIES |= {"¥": ("yen", "yen", "sen", "sen"), "₹": ("rupee", "rupees", "paisa", "paise")}
_SCALES = {"k": "thousand", "m": "million", "b": "billion", "bn": "billion"}
_UNITS = {
    "%": "percent",
    "¢": "cent/s",
    "°C": "degree/s Celsius",
    "°F": "degree/s Fahrenheit",
    "°": "degree/s",
    "km/h": "kilometer/s per hour",
    "kph": "kilometer/s per hour",
    "mph": "mile/s per hour",
    "km": "kilometer/s",
    "cm": "centimeter/s",
    "mm": "millimeter/s",
    "sqm": "square meter/s",
    "m²": "square meter/s",
    "km²": "square kilometer/s",
    "kg": "kilogram/s",
    "mg": "milligram/s",
    "g": "gram/s",
    "lbs": "pound/s",
    "lb": "pound/s",
    "oz": "ounce/s",
    "ml": "milliliter/s",
    "ms": "millisecond/s",
    "sec": "second/s",
    "mins": "minute/s",
    "min": "minute/s",
    "hrs": "hour/s",
    "hr": "hour/s",
    "KB": "kilobyte/s",
    "MB": "megabyte/s",
    "GB": "gigabyte/s",
    "TB": "terabyte/s",
    "Mbps": "megabit/s per second",
    "Gbps": "gigabit/s per second",
    "Hz": "hertz",
    "kHz": "kilohertz",
    "MHz": "megahertz",
    "GHz": "gigahertz",
    "kWh": "kilowatt hour/s",
    "kW": "kilowatt/s",
    "dB": "decibel/s",
    "x": "times",
}
_CURRENCY = "|".join(map(re.escape, _CURRENCIES))
_SCALE = r"(?:[kKmMbB]|bn| (?:thousand|million|billion|trillion))\b"
_QUANTITY = (
    rf"(?P<low>{NUMBER})(?:(?P<low_scale>{_SCALE})? ?- ?(?:{_CURRENCY})?(?P<high>{NUMBER}))?"
)
_PER = r"(?:/(?P<per>hour|day|night|week|month|year|person|kg|km|hr|mo|yr)\b)?"
_PERIODS = {"kg": "kilogram", "km": "kilometer", "hr": "hour", "mo": "month", "yr": "year"}

MONEY_BEFORE = (
    rf"(?P<currency>{_CURRENCY}) ?{_QUANTITY}(?P<scale>{_SCALE})?"
    rf"(?: (?:shekels|dollars|euros|pounds|USD|NIS)\b)?{_PER}"
)
MONEY_AFTER = rf"{_QUANTITY}(?P<scale>{_SCALE})? ?(?P<currency>{_CURRENCY})(?!\w){_PER}"
MEASURE = rf"{_QUANTITY} ?(?P<unit>{'|'.join(map(re.escape, _UNITS))})(?!\w)"
RANGE = rf"(?P<low>{NUMBER})-(?P<high>{NUMBER})(?![\w-])"
SCALED = rf"(?P<low>{NUMBER})(?P<scale>k|M|bn)\b"
FRACTION = r"(?:(?P<whole>\d{1,3}) )?(?P<top>[1-9])/(?P<bottom>[2-68]|10)\b(?![/.]\d)"
FRACTION_SIGN = r"(?P<whole>\d{1,3})? ?(?P<sign>[¼-¾⅐-⅞])"
# After an article or before these, an amount describes something: "a fifty shekel note".
_DESCRIBES = re.compile(r"\b(?:an?|An?) $")
_NOT_A_NOUN = re.compile(r"(?! [a-z])| (?:an?|per|each|for|to|in|on|at|of|or|and)\b")


def _scale(written: str | None) -> str:
    return f" {_SCALES.get(written.lower(), written.strip())}" if written else ""


def _quantity(match: re.Match[str]) -> str:
    said = numbers.cardinal(match["low"]) + _scale(match["low_scale"])
    return f"{said} to {numbers.cardinal(match['high'])}" if match["high"] else said


def _is_singular(match: re.Match[str]) -> bool:
    before = match.string[max(0, match.start() - 4) : match.start()]
    return bool(_DESCRIBES.search(before)) and not _NOT_A_NOUN.match(match.string, match.end())


def money(match: re.Match[str]) -> str:
    one, many, small_one, small_many = _CURRENCIES[match["currency"]]
    per = f" per {_PERIODS.get(match['per'], match['per'])}" if match["per"] else ""
    whole, _, part = match["low"].partition(".")
    if match["scale"] or match["high"] or len(part) > 2:
        name = one if _is_singular(match) else many
        return f"{_quantity(match)}{_scale(match['scale'])} {name}{per}"
    cents = int(part.ljust(2, "0"))
    said = []
    if whole.strip("0") or not cents:
        name = one if whole == "1" or _is_singular(match) else many
        said.append(f"{numbers.cardinal(whole or '0')} {name}")
    if cents:
        said.append(f"{numbers.cardinal(str(cents))} {small_one if cents == 1 else small_many}")
    return " and ".join(said) + per


def measure(match: re.Match[str]) -> str:
    quantity = _quantity(match)
    ending = "" if quantity == "one" or _is_singular(match) else "s"
    return f"{quantity} {_UNITS[match['unit']].replace('/s', ending)}"


def number_range(match: re.Match[str]) -> str:
    low, high = match["low"], match["high"]
    if re.fullmatch(r"\d{3}-\d{4}", match[0]) and not high.endswith("00"):
        return f"{numbers.digits(low)}, {numbers.digits(high)}"
    if low == high:
        return f"{numbers.cardinal(low)} {numbers.cardinal(high)}"
    return f"{numbers.bare(low)} to {numbers.bare(high)}"


def scaled(match: re.Match[str]) -> str:
    if match[0] == "401k":
        return "four oh one K"
    return numbers.cardinal(match["low"]) + _scale(match["scale"])


def fraction(match: re.Match[str]) -> str:
    top, bottom = match["top"], match["bottom"]
    if int(top) >= int(bottom) or bottom == "10":
        whole = f"{numbers.cardinal(match['whole'])} " if match["whole"] else ""
        return f"{whole}{numbers.cardinal(top)} out of {numbers.cardinal(bottom)}"
    return _mixed(match["whole"], top, bottom)


def fraction_sign(match: re.Match[str]) -> str:
    return _mixed(match["whole"], *unicodedata.normalize("NFKC", match["sign"]).split("⁄"))


def _mixed(whole: str | None, top: str, bottom: str) -> str:
    part = numbers.fraction(top, bottom)
    if not whole:
        return part
    return f"{numbers.cardinal(whole)} and {re.sub('^one (?!e)', 'a ', part)}"
