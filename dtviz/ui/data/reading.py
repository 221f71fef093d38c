"""How the file was read, and a second try for one that was refused."""

from dataclasses import replace
from typing import Any

import streamlit as st

from dtviz.i18n import InputError
from dtviz.ui.data import changes, columns
from dtviz.ui.data.controls import Controls, notes
from dtviz.ui.data.cures import cure_for
from dtviz.ui.data.grid import preview
from dtviz.ui.session import Refusal, session
from dtviz.ui.study import Study
from dtviz.ui.widgets import heading
from dtviz.ui.words import t

MOST_COLUMNS = 6  # whose notes stand here as well as under Columns
RETRY_HEIGHT = 130  # pixels


def show(study: Study) -> None:
    reading = study.reading
    controls = Controls("data", study.workspace.reading, reading, reading.sheets, _reread)
    left, right = st.columns([1.15, 1], gap="medium")
    with left:
        for setting in controls.bearing:
            controls.with_notes(setting)
        _column_notes(study)
        notes([note for note in reading.notes if note.setting is None])
    with right:
        heading(t("The table as it was read"), t("Its first rows, before any edits."))
        preview(reading.frame)


def _reread(**settings: Any) -> None:
    try:
        changes.reread(**settings)
    except InputError as error:  # a typed setting that is none
        changes.refuse(error)


def _column_notes(study: Study) -> None:
    about = [note for note in study.reading.notes if note.setting in ("kinds", "keep_case") and note.column]
    names = list(dict.fromkeys(str(note.column) for note in sorted(about, key=lambda note: not note.warning)))
    for name in names[:MOST_COLUMNS]:
        for setting, control in (("kinds", columns.kind_control), ("keep_case", columns.case_control)):
            if own := [note for note in about if (note.column, note.setting) == (name, setting)]:
                with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
                    control(study, name, width=230)
                    notes(own)
    if len(names) > MOST_COLUMNS:
        st.button(t("See all columns with notes"), type="tertiary", on_click=columns.open_noted)


def retry() -> int:
    """The read settings of a refused file, if one of them might cure it. Returns the height taken."""
    state = session()
    refusal = state.refusal
    if not refusal or not (cure := cure_for(refusal, state.workspace)):
        return 0
    refused = refusal.workspace

    def change(**settings: Any) -> None:
        try:
            reading = changes.with_settings(refused.reading, settings)
        except InputError as error:
            state.refusal = Refusal(refused, error.with_traceback(None))
            return
        if refused.source == state.workspace.source:
            changes.propose_reading(reading)
        else:
            state.propose(replace(refused, reading=reading, target=None, cut=None))

    controls = Controls("data-retry", refused.reading, cure.reading, cure.sheets, change)
    layout = [name for name in controls.bearing if name in changes.LAYOUT]
    with st.container(border=True, key="data-retry"):
        heading(t("Try {file} another way", file=refused.source.name), t("The table below stays until it opens."))
        with st.container(horizontal=True):
            for setting in dict.fromkeys([cure.setting, *layout]):
                controls.control(setting)
    return RETRY_HEIGHT
