"""The app's styles, for the user's language and mode."""

import json
from pathlib import Path

import streamlit as st

from dtviz.render import arithmetic
from dtviz.tables import MAX_BYTES
from dtviz.ui.session import session
from dtviz.ui.words import t

BASE_FONT = 15  # pixels in a rem, outside the presentation mode
_HERE = Path(__file__).parent
ICON = _HERE / "icon.svg"
_ALWAYS = "\n".join([*(path.read_text("utf-8") for path in sorted(_HERE.glob("styles/*.css"))), arithmetic.STYLE])
_SCRIPT = (_HERE / "page.js").read_text("utf-8")
_PRESENTING = (_HERE / "present.css").read_text("utf-8")


def apply() -> None:
    # Streamlit's uploader speaks only English, so styles/app.css writes these over its words.
    words = {"upload": t("Choose a file"), "limit": t("or drop one here, up to {size} MB", size=MAX_BYTES // 2**20)}
    variables = "".join(f"--words-{name}: {json.dumps(text, ensure_ascii=False)};" for name, text in words.items())
    st.html(f"<style>:root {{{variables}}}\n{_ALWAYS}\n{_PRESENTING if session().view.present else ''}</style>")
    script = f"{{{_SCRIPT}}} document.documentElement.lang = {json.dumps(session().view.language.code)};"
    st.container(key="script").html(f"<script>{script}</script>", unsafe_allow_javascript=True)
    st.logo(ICON, size="medium")
