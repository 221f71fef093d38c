"""The view as a link. Uploaded rows stay out of it, and so do their columns' and classes' names."""

from collections.abc import Mapping
from dataclasses import replace

import streamlit as st

from dtviz.engine.options import ALGORITHMS
from dtviz.engine.tree import Path
from dtviz.i18n import InputError, Language, msg
from dtviz.ui.frame.link_keys import KEYS, Key, fit_in_a_link
from dtviz.ui.lesson.stops import STOPS
from dtviz.ui.lesson.strip import go_to, route
from dtviz.ui.state.labels import names_of, unlabelled
from dtviz.ui.state.samples import DEFAULT_SAMPLE, SAMPLES
from dtviz.ui.state.session import Session, session
from dtviz.ui.state.study import Study, read
from dtviz.ui.state.uploads import open_from_command_line
from dtviz.ui.state.view import Looks, View
from dtviz.ui.state.workspace import Workspace, sample_workspace

OWN_TABLE = "own"  # as `sample`: the view was of an uploaded table
PLACES = ("picked", "splits", "mode", "step")
VIEW_KEYS = {key.name for key in KEYS if key.owner == "view" and key.name != "lesson"}
Query = Mapping[str, str]


def query_of(study: Study, view: View) -> dict[str, str]:
    """The sample, the language, and whatever differs from the defaults."""
    workspace, sample = unlabelled(study.workspace), study.workspace.source.sample
    last = study.table.columns[-1]
    last = names_of(study.workspace.source).get(last, last)
    fresh = sample_workspace(sample) if sample else Workspace(workspace.source)
    usual = replace(fresh.with_preset(workspace.options.algorithm), target=last)
    usual_view = View(Language(""))
    if not fit_in_a_link(workspace.edits):
        workspace = replace(workspace, edits=())
    view = replace(view, imported=view.imported and workspace.imported is not None)
    query = {"sample": sample or OWN_TABLE}
    if workspace.options.algorithm != "id3":
        query["algorithm"] = workspace.options.algorithm
    for key in KEYS:
        value = key.of(workspace, view)
        if value != key.of(usual, usual_view) and (sample or not key.names_columns or _names_nothing(key, value)):
            query[key.name] = key.write(value)
    return query


def _names_nothing(key: Key, value: object) -> bool:
    return key.field == "class_weight" and value == "balanced"


def present_query(state: Session) -> dict[str, str]:
    if state.study is None:
        return {}
    query = query_of(state.study, state.view)
    if state.saved_model:  # it is an upload, and the table's settings say nothing of it
        return {"sample": OWN_TABLE} | {name: text for name, text in query.items() if name in VIEW_KEYS}
    return query


def without_view(query: Query) -> dict[str, str]:
    """The keys that say which work is open."""
    return {name: text for name, text in query.items() if name not in VIEW_KEYS}


def view_of(query: Query, own: Workspace | None, language: Language) -> tuple[Workspace, View, list[str]]:
    """The nearest valid view, and the keys that had to be ignored."""
    sample, algorithm = query.get("sample", DEFAULT_SAMPLE), query.get("algorithm", "id3")
    is_own = own is not None and query.get("sample", OWN_TABLE) == OWN_TABLE
    ignored = ["sample"] if sample not in SAMPLES and not is_own else []
    if algorithm not in ALGORITHMS:
        ignored.append("algorithm")
    workspace = own if own and is_own else sample_workspace(sample if sample in SAMPLES else DEFAULT_SAMPLE)
    workspace, view = workspace.with_preset(algorithm), View(language)
    for key in KEYS:
        if key.name not in query:
            continue
        try:
            workspace, view = key.applied(query[key.name], workspace, view)
        except (ValueError, TypeError, OverflowError, RecursionError):
            ignored.append(key.name)
    if "target" in query and not is_own and workspace.target not in _columns(workspace):
        ignored.append("target")
    if view.lesson and STOPS[view.lesson].sample == workspace.source.sample:
        workspace = replace(workspace, stop=view.lesson)
    known = {"sample", "algorithm", *(key.name for key in KEYS)}
    return workspace, view, ignored + [name[:20] for name in query if name not in known][:5]


def _columns(workspace: Workspace) -> list[str]:
    try:
        return list(read(workspace.source, workspace.reading).frame.columns)
    except InputError:
        return []


def arrival() -> Query:
    """The address with which this visit began."""
    return st.session_state["_arrival"]


def expect(view: View) -> None:
    """Note the view that was asked for, to tell the user if the page cannot show it."""
    st.session_state["_asked"] = replace(view)


def follow_link() -> None:
    """Open the address's view, at the start of a visit. Later the address only follows, so Back never loses work."""
    state, query = session(), st.query_params.to_dict()
    if "_arrival" in st.session_state:
        return
    st.session_state["_arrival"] = query
    on_a_file = open_from_command_line(state)
    own = None if state.workspace.source.sample else state.workspace
    workspace, view, ignored = view_of(query, own, state.view.language)
    if on_a_file and not without_view(query):
        state.view = view.with_looks(state.view.looks) if view.looks == Looks() else view
        state.keeps_view = True
    else:
        state.visit(workspace, view)
    if (view.lesson or view.stops) and "sample" not in query:
        go_to(view.lesson or route()[0])
    if query.get("sample") == OWN_TABLE and "sample" in ignored:
        ignored.remove("sample")
    expect(state.view)
    if ignored:
        state.notices.append(msg("Part of the link was not understood, and was ignored: {keys}.", keys=ignored))


def _nearest_node(study: Study, path: Path) -> Path:
    """In the pruned tree or the grown one, since pages show both."""
    return max((tree.path(tree.nearest(path)) for tree in (study.model.tree, study.grown.tree)), key=len)


def write_link() -> None:
    state = session()
    # A page moves a node or step that it does not have to the nearest, and only then can we tell.
    asked = st.session_state.pop("_asked", None) if state.study else None
    if asked and state.study and not (state.saved_model or state.view.imported):
        state.view.picked = _nearest_node(state.study, state.view.picked)
    if asked and any(getattr(asked, name) not in (None, (), getattr(state.view, name)) for name in PLACES):
        state.notices.append(msg("The link points to something that is not there, so the nearest view is shown."))
        st.rerun()
    if state.study and (query := present_query(state)) != st.query_params.to_dict():
        st.query_params.from_dict(query)
