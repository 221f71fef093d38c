"""The apostrophe that keeps a spreadsheet from running a cell of a CSV file as a formula."""

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")


def escaped(text: str) -> str:
    return "'" + text if _starts_like_formula(text) else text


def unescaped(text: str) -> str:
    text = text.lstrip(" ")
    return text[1:] if text.startswith("'") and _starts_like_formula(text[1:]) else text


def _starts_like_formula(text: str) -> bool:
    return text.startswith(_FORMULA_STARTS) or text.lstrip().startswith(_FORMULA_STARTS)
