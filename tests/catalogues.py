"""Finds the messages in the source. `make messages` brings the catalogues in line with them."""

import ast

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po

from dtviz.i18n import CATALOGUES
from tests.paths import ROOT

KEYWORDS = {"msg": 1, "t": 1, "md": 1, "plural": 2}  # how many of a call's first arguments are its wording
PLURAL_FORMS = ("Plural-Forms", "nplurals=2; plural=(n != 1);")


def calls():
    """Each call's file, name and node. Babel's own extractor misses those inside f-strings before Python 3.12."""
    for path in sorted(path for folder in ("dtviz", "pages") for path in (ROOT / folder).rglob("*.py")):
        found = [node for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.Call)]
        for call in sorted(found, key=lambda call: (call.lineno, call.col_offset)):
            yield path.relative_to(ROOT).as_posix(), getattr(call.func, "attr", getattr(call.func, "id", None)), call


def messages():
    found = Catalog()
    for path, name, call in calls():
        texts = [getattr(argument, "value", None) for argument in call.args[: KEYWORDS.get(name, 0)]]
        if texts and all(isinstance(text, str) for text in texts):
            found.add(tuple(texts) if len(texts) > 1 else texts[0], locations=[(path, None)])
    return [message for message in found if message.id]


def catalogue(name):
    with (CATALOGUES / f"{name}.po").open("rb") as file:
        return read_po(file)


def update(name, complete):
    """Keep the wording of the messages that remain. A complete catalogue gets an empty entry for each new one."""
    old, new = catalogue(name), Catalog(locale=name)
    new.mime_headers = [PLURAL_FORMS]  # Babel would give Portuguese a third form, for millions
    for message in messages():
        known = old.get(message.id)
        wording = known.string if known and known.id == message.id else None
        if wording or complete:
            new.add(message.id, wording, message.locations).flags.clear()
    header = [("Language", name), ("Content-Type", "text/plain; charset=utf-8"), PLURAL_FORMS]
    with (CATALOGUES / f"{name}.po").open("wb") as file:
        lines = "".join(f'"{key}: {value}\\n"\n' for key, value in header)
        file.write(f'msgid ""\nmsgstr ""\n{lines}\n'.encode())
        write_po(file, new, width=None, omit_header=True, include_lineno=False)


if __name__ == "__main__":
    update("pt_BR", complete=True)
    update("pt_PT", complete=False)
