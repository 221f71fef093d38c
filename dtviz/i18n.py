"""Messages and their wording.

A message's id is its English text, with `{name}`, `{name:.2f}` or `{name:.6g}` for values.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from numbers import Integral, Real
from pathlib import Path

from babel import Locale
from babel.lists import format_list
from babel.messages.pofile import read_po
from babel.numbers import NumberPattern, format_decimal, get_decimal_symbol, parse_pattern

CATALOGUES = Path(__file__).parent / "locale"
# Each language's catalogues, the later ones overriding: Portugal's holds only what differs from Brazil's.
LANGUAGES = {"en": (), "pt-BR": ("pt_BR",), "pt-PT": ("pt_BR", "pt_PT")}
PLACEHOLDER = re.compile(r"\{(\w+)(?::\.(\d)([fg%]))?\}")

# A preposition that merges with the article of the value after it: "em {path}", with "a raiz", is "na raiz".
CONTRACTIONS = {"a raiz": {"em": "na raiz", "Em": "Na raiz"}}


@dataclass(frozen=True)
class Message:
    """Something to tell the user, not yet in any language."""

    id: str
    values: tuple[tuple[str, object], ...] = ()
    plural: str | None = None

    def __str__(self) -> str:
        return ENGLISH(self)


def msg(id: str, /, **values: object) -> Message:
    return Message(id, tuple(values.items()))


def plural(one: str, many: str, n: float, /, **values: object) -> Message:
    """A message whose wording follows the count `{n}`."""
    return Message(one, (("n", n), *values.items()), many)


class InputError(ValueError):
    """A fault in what the user gave. It reads as English, and carries its message for other languages."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


@cache
def _catalogue(code: str) -> dict[str, tuple[str, ...]]:
    wording: dict[str, tuple[str, ...]] = {}
    for name in LANGUAGES[code]:
        with (CATALOGUES / f"{name}.po").open("rb") as file:
            for entry in read_po(file):
                forms = (entry.string,) if isinstance(entry.string, str) else tuple(entry.string or ())
                if forms and all(forms):
                    wording[entry.id if isinstance(entry.id, str) else entry.id[0]] = forms
    return wording


@cache
def _locale(code: str) -> Locale:
    return Locale.parse(code, sep="-")


@cache
def _pattern(digits: int | None) -> NumberPattern:
    return parse_pattern("#,##0.##" if digits is None else f"#,##0.{'0' * digits}".rstrip("."))


@lru_cache(maxsize=8192, typed=True)  # a tree's small counts and shares come up again and again
def _number(code: str, value: float, digits: int | None) -> str:
    if round(value, 2 if digits is None else digits) == 0:
        value = 0  # never −0
    return format_decimal(value, _pattern(digits), locale=_locale(code))


@dataclass(frozen=True)
class Language:
    """Words messages and numbers. Name an instance `t`, so that `t("...")` is found for the catalogues."""

    code: str = "en"

    def __call__(self, message: Message | str, /, **values: object) -> str:
        return self.word(msg(message, **values) if isinstance(message, str) else message)

    def word(self, message: Message, escape: Callable[[str], str] = str) -> str:
        """The message in this language, with `escape` applied to the text among its values."""
        values = dict(message.values)
        forms = _catalogue(self.code).get(message.id) or (message.id, message.plural or message.id)
        template = forms[0] if values.get("n", 1) == 1 else forms[-1]
        if "{" not in template:
            return template
        for word, merged in CONTRACTIONS.get(str(values.get("path")), {}).items():
            template = template.replace(f"{word} {{path}}", merged)

        def fill(value: object, digits: str | None, style: str | None) -> str:
            if isinstance(value, Message):
                return self.word(value, escape)
            if isinstance(value, tuple | list):
                return format_list([fill(item, digits, style) for item in value], locale=_locale(self.code))
            if not isinstance(value, Real):
                return escape(str(value))
            if digits is None:
                return self.number(float(value), 0 if isinstance(value, Integral) else None)
            if style == "g":
                return self.decimal(f"{float(value):.{digits}g}")
            return (self.percent if style == "%" else self.number)(float(value), int(digits))

        return PLACEHOLDER.sub(lambda found: fill(values[found[1]], found[2], found[3]), template)

    def number(self, value: float, digits: int | None = None) -> str:
        """With exactly `digits` decimals, or by default with up to two, as suits a weight."""
        return _number(self.code, value, digits)

    def percent(self, share: float, digits: int = 1) -> str:
        return self.number(100 * share, digits) + "%"

    def decimal(self, text: str) -> str:
        """A number that is already spelled out, with this language's decimal mark."""
        return text.replace(".", get_decimal_symbol(_locale(self.code)))

    @property
    def locale(self) -> Locale:
        return _locale(self.code)


ENGLISH = Language()


def nearest_language(tag: str | None) -> Language:
    """The language to use for a browser's tag, such as `pt`, `pt-AO` or `de-DE`."""
    language, _, region = (tag or "").lower().replace("_", "-").partition("-")
    if language != "pt":
        return ENGLISH
    return Language("pt-BR" if region in ("", "br") else "pt-PT")
