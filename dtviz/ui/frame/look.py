"""The app's styles, for the user's language and mode."""

import json
from pathlib import Path

import streamlit as st

from dtviz.render.panels import arithmetic
from dtviz.tables import MAX_BYTES
from dtviz.ui.state.session import session
from dtviz.ui.state.words import language, t

BASE_FONT = 15  # pixels in a rem, outside the presentation mode
_HERE = Path(__file__).parent
ICON = _HERE / "icon.svg"
# The frame's style comes first, so that a page can override it.
_SHEETS = sorted(_HERE.parent.glob("*/style.css"), key=lambda path: (path.parent != _HERE, path))
# On one line, since Streamlit works through every line of it in every run.
_ALWAYS = "".join([*(path.read_text("utf-8") for path in _SHEETS), arithmetic.STYLE]).replace("\n", " ")
_SCRIPT = (_HERE / "page.js").read_text("utf-8")
_PRESENTING = (_HERE / "present.css").read_text("utf-8")


def _streamlits_words() -> dict[str, list[tuple[str, str]]]:
    """For page.js: by place, a pattern of Streamlit's English and our wording."""
    return {
        "[role=listbox][data-empty]": [
            ("No results", t("No results")),
            (r"You can only select up to (\d+) .*", t("At most {count}. Remove one first.", count="$1")),
        ],
        "[role=option][data-key^=__]": [
            ("Select all", t("Select all")),
            (r"Select (\d+) matches", t("Select these {count}", count="$1")),
            ("Add: (.*)", t("Add: {text}", text="$1")),
        ],
        "[data-testid=stMainMenuList]": [
            ("System", t("System")),
            ("Light", t("Light")),
            ("Dark", t("Dark")),
            ("Print", t("Print")),
            ("Record screen", t("Record screen")),
        ],
        "[data-testid=stTooltipContent]": [
            ("Fullscreen", t("Fullscreen")),
            ("Close fullscreen", t("Close fullscreen")),
            ("Download as PNG", t("Download as PNG")),
            ("Show/hide columns", t("Show or hide columns")),
            ("Show data", t("Show the data")),
            ("Show chart", t("Show the chart")),
            ("Search", t("Search the table")),
            ("Add row", t("Add a row")),
            (r"Delete row\(s\)", t("Remove the ticked rows")),
        ],
        "[data-testid=stSpinner]": [
            (r"\((\d+)\.(\d) seconds?\)", f"({language().decimal('$1.$2')} s)"),
            (r"\((\d+) minutes?, (\d+)\.\d seconds?\)", "($1 min $2 s)"),
        ],
    }


def apply() -> None:
    # Streamlit's uploader speaks only English, so style.css writes these over its words.
    size = min(st.get_option("server.maxUploadSize"), MAX_BYTES // 2**20)
    words = {"upload": t("Choose a file"), "limit": t("or drop one here, up to {size} MB", size=size)}
    variables = "".join(f"--words-{name}: {json.dumps(text, ensure_ascii=False)};" for name, text in words.items())
    st.html(f"<style>:root {{{variables}}}\n{_ALWAYS}\n{_PRESENTING if session().view.present else ''}</style>")
    code = session().view.language.code
    wording = json.dumps({} if code == "en" else _streamlits_words())
    script = f"window.dtvizWords = {wording}; document.documentElement.lang = {json.dumps(code)}; {{{_SCRIPT}}}"
    st.container(key="script").html(f"<script>{script}</script>", unsafe_allow_javascript=True)
    st.logo(ICON, size="medium")
