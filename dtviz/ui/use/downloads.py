"""Every way to take the tree away. A file is made on a click, on another thread and without the session."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from html import escape

import streamlit as st

from dtviz.analysis.predict.predicted import some
from dtviz.engine.model import Model
from dtviz.i18n import Language, Message, msg
from dtviz.render.export import dot, picture, python, sql, text
from dtviz.render.export.report import Report, to_report
from dtviz.render.export.script import to_script
from dtviz.render.export.sql.dialects import DIALECTS
from dtviz.render.tree.svg import size_of, to_svg
from dtviz.render.tree.unfolding import opening_folds
from dtviz.render.tree.view import PLAIN, NodeStyle, TreeLook
from dtviz.storage.model import dumps, is_saved_model
from dtviz.ui.frame.downloading import download_button
from dtviz.ui.frame.widgets import bound, heading, working
from dtviz.ui.state.cache import cached
from dtviz.ui.state.imported import ImportedStudy
from dtviz.ui.state.samples import SAMPLES
from dtviz.ui.state.session import session
from dtviz.ui.state.words import language, md, t
from dtviz.ui.tree.node_style import node_style
from dtviz.ui.use.in_use import InUse
from dtviz.ui.use.reproduce import reproduction
from dtviz.ui.use.settings import method_settings, table_settings

MOST_CONVERTED = 3000  # nodes, as PNG or PDF
MOST_DRAWN = 100_000  # nodes, as SVG or DOT
TOP_ROOM = 2000, 1200  # pixels, for the top of a tree that is too large
SHOWN_SCRIPT = 20_000  # characters
ONLY_TOP = msg("The whole tree is too large for this format, so the picture has its top.")
TOO_LARGE = None, msg("The tree is too large for this format.")


@dataclass(frozen=True)
class Download:
    suffix: str
    title: Message
    about: Message
    mime: str
    write: Callable[[], str | bytes] | None  # None if it cannot be made
    caveat: Message | None = None


def _look(model: Model, style: NodeStyle, t: Language, whole: bool) -> TreeLook:
    look = TreeLook(style=style)
    return look if whole else replace(look, unfolded=opening_folds(model.schema, model.tree, *TOP_ROOM, t=t, look=look))


@cached
def _picture(model: Model, style: NodeStyle, t: Language, whole: bool) -> str:
    return to_svg(model.schema, model.tree, t=t, view=_look(model, style, t, whole))


@cached
def _size(model: Model, style: NodeStyle, t: Language, whole: bool) -> tuple[float, float]:
    return size_of(model.schema, model.tree, t=t, view=_look(model, style, t, whole))


def pictures(used: InUse, t: Language, style: NodeStyle = PLAIN) -> Iterator[Download]:
    """A download cannot show an error, so what is too large is settled here."""
    schema = used.model.schema
    tree = used.model.tree
    draw = partial(_picture, used.model, style, t)

    def converted(convert: Callable[[str], bytes], fits: Callable[[float, float], bool]) -> tuple:
        if not picture.can_convert():
            return None, msg("This needs the package vl-convert-python, which is not installed.")
        tries = [False] if tree.size > MOST_CONVERTED else [True, False]
        whole = next((whole for whole in tries if fits(*_size(used.model, style, t, whole))), None)
        if whole is None:
            return TOO_LARGE
        return lambda: convert(draw(whole)), None if whole else ONLY_TOP

    drawn = tree.size <= MOST_DRAWN
    about = msg("Sharp at any size, for the web and drawing programs.")
    yield Download("svg", msg("SVG"), about, "image/svg+xml", partial(draw, drawn), None if drawn else ONLY_TOP)
    about = msg("For slides and documents.")
    yield Download("png", msg("PNG"), about, "image/png", *converted(picture.to_png, picture.fits_png))
    about = msg("One page, for print and LaTeX.")
    yield Download("pdf", msg("PDF"), about, "application/pdf", *converted(picture.to_pdf, picture.fits_pdf))
    graph = (partial(dot.to_dot, schema, tree, t=t), None)
    about = msg("Graphviz source, to lay out and style yourself.")
    yield Download("dot", msg("DOT"), about, "text/vnd.graphviz", *(graph if drawn else TOO_LARGE))


def documents(used: InUse, t: Language, style: NodeStyle = PLAIN) -> Iterator[Download]:
    about = msg("One HTML page with the tree, gains, curves, rules, accuracies and settings.")
    caveat = None
    if not used.study:
        caveat = msg("A saved model holds no training rows, so accuracies, gains and curves are left out.")
    elif not picture.can_convert():
        caveat = msg("The curves are left out: they need the package vl-convert-python, which is not installed.")

    def report() -> str:
        return to_report(replace(report_of(used, t), style=style), t=t)

    yield Download("html", msg("Report"), about, "text/html", report, caveat)
    about = msg("A line for each branch, indented as Weka prints it.")
    lines = partial(text.to_text, used.model.schema, used.model.tree, t=t), None
    yield Download("txt", msg("Text"), about, "text/plain", *(lines if text.fits(used.model.tree) else TOO_LARGE))


def programs(used: InUse, t: Language, dialect: str | None = None) -> Iterator[Download]:
    schema = used.model.schema
    tree = used.model.tree
    about = msg("A module with predict(row), which needs no package.")
    yield Download("py", msg("Python"), about, "text/x-python", partial(python.to_python, schema, tree, t=t))
    about = msg("One CASE expression that gives the prediction.")
    caveat = None
    if untyped := sql.columns_to_type(schema, tree):
        caveat = msg("First convert {names} to numbers, dates or times in the database.", names=some(untyped))
    expression = partial(sql.to_sql, schema, tree, dialect, t=t), caveat
    yield Download("sql", msg("SQL"), about, "application/sql", *(expression if sql.fits(tree) else TOO_LARGE))
    about = msg("To open with the uploader, or with dtviz.load. It holds no training rows.")
    save = (lambda: used.source.data) if is_saved_model(used.source.data[:1000]) else partial(dumps, used.model)
    yield Download("json", msg("Saved model"), about, "application/json", save)


def report_of(used: InUse, t: Language) -> Report:
    settings = [*method_settings(used.model, t)]
    if not (study := used.study):
        return Report(used.source.name, used.model, settings=settings)
    sample = SAMPLES.get(used.source.sample or "")
    lead = [*([sample.credit] if sample else []), *study.dataset.notes, *study.model.history.notes]
    title = t(sample.title) if sample else used.source.name
    if used.refit:
        lead.append(
            msg("It was learned again from all the rows. The figures and the curve are of the tree before that.")
        )
    settings = [*table_settings(study, used.refit, t), *settings]
    curve = None if isinstance(study, ImportedStudy) else study.curve()
    return Report(title, used.model, lead, settings, used.measurements, curve, study.model.tree)


def part(used: InUse, taken: int) -> None:
    style = node_style(used.shown)
    words = language()
    # A program is given the file's own column names, and not a sample's labels.
    for_programs = used.in_file_names
    with working(t("Measuring the picture…")):
        groups = [
            list(pictures(used, words, style)),
            list(documents(used, words, style)),
            list(programs(for_programs, words, _dialect())),
        ]
    titles = t("Pictures"), t("To read"), t("To predict with")
    left, right = st.columns(2, gap="large")
    for column, title, downloads in zip((left, left, right), titles, groups, strict=True):
        with column:
            heading(title)
            for download in downloads:
                _offer(download, f"{used.stem}{'_tree' * (download.suffix == 'py')}.{download.suffix}")
    if not isinstance(used.study, ImportedStudy):
        with right:
            heading(t("To grow this tree again"))
            _script(for_programs)


def _offer(download: Download, file_name: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key=f"use-offer-{download.suffix}"):
        download_button(
            md(download.title),
            download.write or b"",
            file_name,
            download.mime,
            key=f"use-get-{download.suffix}",
            icon=":material/download:",
            disabled=download.write is None,
            width=160,
        )
        caveat = f"<b>{escape(t(download.caveat))}</b>" if download.caveat else ""
        with st.container(gap="xxsmall"):
            st.html(f'<p class="use-about">{escape(t(download.about))} {caveat}</p>')
            if download.suffix == "sql":
                _choose_dialect()


def _dialect() -> str | None:
    """A link can name anything."""
    return session().view.dialect if session().view.dialect in DIALECTS else None


def _choose_dialect() -> None:
    titles = {"": t("Standard SQL")} | {name: dialect.title for name, dialect in DIALECTS.items()}
    bound(
        st.selectbox,
        t("Database"),
        list(titles),
        key="use-dialect",
        shows=_dialect() or "",
        sets=lambda chosen: setattr(session().view, "dialect", chosen or None),
        format_func=titles.get,
        label_visibility="collapsed",
        width=180,
    )


def _script(used: InUse) -> None:
    if not used.study:
        st.caption(t("A saved model holds no training rows, so there is no script to grow it again."))
        return
    again = reproduction(used)
    name = again.script.file_name
    write = partial(to_script, again.script, t=language())
    about = msg("Grows this very tree with the dtviz package, from the same rows and settings.")
    _offer(Download("snippet", msg("Script"), about, "text/x-python", write), f"grow_{used.stem}.py")
    if again.script.prepared:
        about = msg(
            "The script reads {file} from its folder. It holds the rows with your changes and any validation file.",
            file=name,
        )
    else:
        about = msg("The script reads {file} from its folder.", file=name)
    _offer(Download("table", msg("Its table"), about, "application/octet-stream", again.table), name)
    if len(shown := to_script(again.script, t=language(), abridged=True)) <= SHOWN_SCRIPT:
        st.container(height=380, border=False).code(shown, wrap_lines=True)
