"""One user's state. Controls propose a workspace; it is kept only once a tree has come of it."""

from dataclasses import dataclass, field, replace

import streamlit as st

from dtviz.engine.domains import HandChoice
from dtviz.i18n import InputError, Message, msg, nearest_language
from dtviz.ui.state.labels import labelled, labels_in, language_of_labels, names_of, renamed, unlabelled
from dtviz.ui.state.samples import DEFAULT_SAMPLE
from dtviz.ui.state.saved_model import SavedModel
from dtviz.ui.state.study import Study, study_of
from dtviz.ui.state.view import Looks, View
from dtviz.ui.state.work import Drafts, Work
from dtviz.ui.state.workspace import Source, Workspace, sample_workspace

PAGES_WITHOUT_ROWS = ("explore", "use")  # which can show a saved model
MOST_UPLOADS = 10  # among the recent tables


@dataclass(frozen=True)
class Refusal:
    workspace: Workspace  # the one that was proposed
    error: InputError


@dataclass(frozen=True)
class Outside:
    """What leaving the lesson brings back."""

    workspace: Workspace
    view: View
    page: str


@dataclass
class Session:
    workspace: Workspace  # the proposed one, until it is settled
    view: View
    study: Study | None = None  # of the last workspace that worked
    before: Study | None = None  # the one before it, if only the method changed
    refusal: Refusal | None = None
    works: list[Work] = field(default_factory=list)  # the open table's first, then the recent tables'
    table_before: Source | None = None
    proposed_drafts: Drafts | None = None  # of saved work that is being opened
    awaiting_table: Workspace | None = None  # settings that came without a table, for the next upload
    saved_model: SavedModel | None = None  # shown in place of the table's tree
    notices: list[Message] = field(default_factory=list)  # shown until the next change
    keeps_view: bool = False  # the view came with the proposed workspace
    page: str = "explore"
    going_to: str | None = None  # the page that the view belongs to, until it is open
    left_open: dict[str, tuple[str | None, int | None]] = field(default_factory=dict)  # each page's mode and step
    outside: Outside | None = None

    @property
    def work(self) -> Work:
        return self.works[0]

    @property
    def drafts(self) -> Drafts:
        return self.work.drafts

    @property
    def by_hand(self) -> tuple[HandChoice, ...] | None:
        """The draft of By hand, in the labels that the study has."""
        return renamed(self.drafts.by_hand, labels_in(self.workspace.source))

    @by_hand.setter
    def by_hand(self, choices: tuple[HandChoice, ...] | None) -> None:
        self.drafts.by_hand = renamed(choices, names_of(self.workspace.source))

    def propose(self, workspace: Workspace, drafts: Drafts | None = None) -> None:
        self.workspace = workspace
        self.proposed_drafts = drafts
        self.refusal = None
        self.saved_model = None
        self.notices = []

    def change(self, **changes: object) -> None:
        self.propose(replace(self.workspace, **changes))  # type: ignore[arg-type]

    def change_options(self, **changes: object) -> None:
        try:
            self.propose(self.workspace.with_options(**changes))
        except InputError as error:
            self.refusal = Refusal(self.workspace, error)

    @property
    def can_undo(self) -> bool:
        return bool(self.work.earlier)

    @property
    def can_redo(self) -> bool:
        return bool(self.work.later)

    def undo(self) -> None:
        self.work.undo()
        self.propose(self.work.workspace)

    def redo(self) -> None:
        self.work.redo()
        self.propose(self.work.workspace)

    def work_on(self, workspace: Workspace) -> Work | None:
        plain = unlabelled(workspace)
        return next((work for work in self.works if work.is_on_table_of(plain)), None)

    def open(self, source: Source) -> None:
        """A recent table as it was left, or a new one under the present method."""
        fresh = self.workspace.with_source(source)
        known = self.work_on(fresh)
        self.propose(replace(known.workspace, source=source) if known else fresh)

    def show_model(self, model: SavedModel) -> None:
        page = self.page if self.page in PAGES_WITHOUT_ROWS else "explore"
        mode = self.view.mode if page == self.page else None
        self.visit(self.workspace, replace(self.view, picked=(), splits=None, mode=mode, step=None), page)
        self.saved_model = model
        self.notices = list(model.notes)

    def settle(self) -> Study:
        """Learn from the proposed workspace, or fall back to the last good one and note the refusal."""
        asked = self.workspace
        language = self.view.language.code if self.view.labels else None
        if self.study and asked is self.study.workspace and asked.source.labels == language_of_labels(asked, language):
            return self.study
        proposed = labelled(asked, language)
        try:
            study = study_of(proposed)
        except InputError as error:
            # Its traceback would keep the refused table's arrays alive.
            refusal: Refusal | None = Refusal(proposed, error.with_traceback(None))
            study = self.study or study_of(labelled(sample_workspace(asked.source.sample or DEFAULT_SAMPLE), language))
        else:
            refusal = self.refusal
        if self.workspace is asked:  # else a later run has taken over
            self._adopt(study, refusal)
        return study

    def _adopt(self, study: Study, refusal: Refusal | None) -> None:
        old = self.study
        new = unlabelled(study.workspace)
        was = unlabelled(old.workspace) if old else new
        relabelled = old is not None and old.workspace.source.labels != study.workspace.source.labels and was == new
        if self.keeps_view or relabelled:
            self.before = None
        elif old and old.identity != study.identity:
            same_question = (was.source, was.target) == (new.source, new.target)
            self.before = old if same_question else None
            self.view.splits = self.view.step = None
            self.view.picked = self.view.picked if same_question else ()
            self.left_open = {page: (mode, None) for page, (mode, _) in self.left_open.items()}
            if old.data_identity == study.data_identity:  # a change of method is a wish to see our own tree
                self.view.imported = False
        if was.source != new.source:
            self.table_before = was.source
            if not self.keeps_view:
                self._change_looks(was, new)
        self.keeps_view = False
        self.workspace = study.workspace
        self.study = study
        self.refusal = refusal
        self._note_in_work(new)
        if self.proposed_drafts and not refusal:
            self.work.drafts = self.proposed_drafts
        self.proposed_drafts = None

    def _change_looks(self, was: Workspace, new: Workspace) -> None:
        if left := self.work_on(was):
            left.looks = self.view.looks
        opened = self.work_on(new)
        looks = replace(opened.looks, nodes=None, canvas=None) if opened else Looks()
        self.view = self.view.with_looks(looks)

    def _note_in_work(self, workspace: Workspace) -> None:
        work = self.work_on(workspace) or Work(workspace)
        work.change_to(workspace)
        self.works = [work, *(other for other in self.works if other is not work and other.worth_keeping)]
        uploads = [other for other in self.works if other.source.sample is None and other.source.data]
        for oldest in uploads[MOST_UPLOADS:]:
            self.works.remove(oldest)
            dropped = msg(
                "The list holds {count} uploaded tables, so {file} has left it.",
                count=MOST_UPLOADS,
                file=oldest.source.name,
            )
            self.notices.append(dropped)

    def visit(self, workspace: Workspace, view: View, page: str | None = None) -> None:
        """Go to a workspace and a view of it together, as a link or a lesson's stop does."""
        self.propose(replace(workspace))  # a new object, so that it is settled even if it is the present one
        self.view = view
        self.keeps_view = True
        self.going_to = page

    def arrive(self, page: str) -> str | None:
        """Note the page that is running. Returns another, if that is the one to be on."""
        wanted, self.going_to = self.going_to, None
        if wanted not in (None, page):
            return wanted
        if page != self.page and not self.keeps_view:
            self.left_open[self.page] = self.view.mode, self.view.step
            self.view.mode, self.view.step = self.left_open.get(page, (None, None))
        self.page = page
        return None


def session() -> Session:
    state: Session | None = st.session_state.get("session")
    if state is None:
        view = View(nearest_language(st.context.locale))
        state = st.session_state["session"] = Session(sample_workspace(DEFAULT_SAMPLE), view)
    return state
