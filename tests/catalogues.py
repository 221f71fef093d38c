"""Finds the messages in the source. `make messages` brings the catalogues in line with them."""

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from dtviz.i18n import CATALOGUES
from tests.paths import ROOT

KEYWORDS = {"msg": None, "t": None, "md": None, "plural": (1, 2)}
METHODS = {".py": "python", ".j2": "jinja2.ext:babel_extract"}


def sources():
    return sorted(
        path for folder in ("dtviz", "pages") for path in (ROOT / folder).rglob("*") if path.suffix in METHODS
    )


def messages():
    found = Catalog()
    for path in sources():
        for _, id, _, _ in extract_from_file(METHODS[path.suffix], path, KEYWORDS):
            if id:
                found.add(id, locations=[(path.relative_to(ROOT).as_posix(), None)])
    return [message for message in found if message.id]


def catalogue(name):
    with (CATALOGUES / f"{name}.po").open("rb") as file:
        return read_po(file)


def update(name, complete):
    """Keep the wording of the messages that remain. A complete catalogue gets an empty entry for each new one."""
    old, new = catalogue(name), Catalog(locale=name)
    for message in messages():
        if (known := old.get(message.id)) or complete:
            entry = new.add(message.id, known.string if known else None, message.locations)
            entry.flags.clear()
    header = [
        "Language: " + name,
        "Content-Type: text/plain; charset=utf-8",
        "Plural-Forms: nplurals=2; plural=(n != 1);",
    ]
    with (CATALOGUES / f"{name}.po").open("wb") as file:
        file.write(('msgid ""\nmsgstr ""\n' + "".join(f'"{line}\\n"\n' for line in header) + "\n").encode())
        write_po(file, new, width=None, omit_header=True, include_lineno=False)


if __name__ == "__main__":
    update("pt_BR", complete=True)
    update("pt_PT", complete=False)
