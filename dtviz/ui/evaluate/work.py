"""Folds and trials for the page: each kept as it finishes, under a progress bar, and begun unasked only if short."""

import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dtviz.analysis.dataset import Dataset
from dtviz.analysis.evaluate import cluster
from dtviz.analysis.evaluate.cross_validation import FOLDS, CrossValidation, Fold, fold_pieces
from dtviz.analysis.evaluate.metric import Baseline, metric_for
from dtviz.analysis.evaluate.trials import Piece, Problem, run
from dtviz.analysis.evaluate.worker import WORKER
from dtviz.i18n import Message, msg
from dtviz.schema import Examples, Ints, Schema
from dtviz.ui.frame.notices import notice
from dtviz.ui.state.cache import cached
from dtviz.ui.state.study import Study
from dtviz.ui.state.turns import LINE
from dtviz.ui.state.words import md, t
from dtviz.watching import check_in, watching

# Work is counted in cells visited while growing, so that the same table is always treated alike.
ASK_FIRST = 300_000_000  # some seconds
WORTH_A_CLUSTER = 50_000_000
SHORT_PIECE = 30_000_000  # a longer one spends its time in kernels, which leave Python free
QUIET = 0.2  # seconds of work before a bar is worth showing, or moving
TOO_FEW_ROWS = msg("This needs at least two rows: one to learn from, and one to test on.")


@dataclass(frozen=True, eq=False)
class Job:
    """Pieces of work on one problem."""

    key: Hashable  # names all that the pieces' results depend on
    problem: Problem
    pieces: list[Piece]
    work: float  # of one piece
    abreast: bool = False

    @property
    def cost(self) -> float:
        return self.work * len(self.pieces)

    def kept(self, piece: Piece, result: object = None) -> Any:
        """A piece's result if it is in the cache, where it is put if given."""
        with suppress(LookupError):
            return _kept(self.key, piece, _Offer(result))
        return None


@dataclass(frozen=True)
class _Offer:
    result: object = field(compare=False)  # no part of the key


@cached
def _kept(job: Hashable, piece: Piece, offer: _Offer) -> object:
    if offer.result is None:
        raise LookupError
    return offer.result


@cached
def whole(dataset: Dataset) -> tuple[Schema, Examples, Ints]:
    return dataset.whole()


def problem_of(study: Study, seed: int) -> Problem:
    schema, examples, _ = whole(study.dataset)
    return Problem(schema, examples, replace(study.model.options, random_state=seed))


def work_of(study: Study, rows: float) -> float:
    """Of learning from so many rows, judged by what the study's own tree took."""
    history = study.model.history
    cells = int(history.full.fragments.sum()) * len(study.model.schema.attributes)
    options = study.model.options
    own_folds = FOLDS if options.pruning == "cost_complexity" and isinstance(options.complexity, str) else 0
    return (1 + own_folds) * cells * rows / len(history.training)


def folds_done(done: int, total: int) -> Message:
    return msg("Folds done: {done} of {total}", done=done, total=total)


def whole_baseline(study: Study) -> tuple[Baseline, float]:
    """The best single answer for all the rows, and its figure on them."""
    schema, examples, _ = whole(study.dataset)
    guess = metric_for(schema, study.model.options).baseline(examples)
    return guess, guess.on(examples)


def cross_validated(studies: Sequence[Study], count: int = FOLDS) -> list[CrossValidation] | None:
    """Studies of the same rows, on the same folds and by the same metric: those of the last one."""
    last = studies[-1]
    rows = len(whole(last.dataset)[1])
    if rows < 2:
        notice("evaluate-rows", TOO_FEW_ROWS)
        return None
    seed = last.dataset.seed
    pieces = fold_pieces(rows, count)
    return folds_of([Job((one.identity, seed), problem_of(one, seed), pieces, work_of(one, rows)) for one in studies])


def folds_of(jobs: Sequence[Job], name: str = "") -> list[CrossValidation] | None:
    done = finished(jobs, folds_done, name)
    return None if done is None else [_gathered(folds, jobs[-1].problem) for folds in done]


@cached
def _gathered(folds: list[Fold], problem: Problem) -> CrossValidation:
    return CrossValidation.of(folds, problem)


def finished(jobs: Sequence[Job], progress: Callable[[int, int], Message], name: str = "") -> list[list[Any]] | None:
    """Each job's results, or None while the user has yet to ask for long work. `name` tells two on a page apart."""
    results = {(job.key, piece): job.kept(piece) for job in jobs for piece in job.pieces}
    cost = sum({(job.key, job.pieces[0]): job.cost for job in jobs}.values())
    request = frozenset(results)
    asked = st.session_state.setdefault("evaluate-asked", set())
    missing = sum(result is None for result in results.values())
    with st.container(key=f"evaluate-work{name}"):
        if missing and cost > ASK_FIRST and request not in asked:
            _offer(progress(len(results) - missing, len(results)), lambda: asked.add(request))
            return None
        address = cluster.scheduler_address()
        slot = st.empty()
        if missing:
            stop = (lambda: asked.discard(request)) if cost > ASK_FIRST else None
            bar = _Bar(slot, progress, len(results), len(results) - missing, stop)
            # Streamlit ends a superseded run when it next touches the session's state.
            with watching(lambda: st.session_state.get("session")):
                _complete(jobs, results, address if cost > WORTH_A_CLUSTER else None, bar)
            slot.empty()
        if address and cost <= WORTH_A_CLUSTER:
            st.caption(t("Work this short is done here rather than on the Dask cluster."))
    return [[results[job.key, piece] for piece in job.pieces] for job in jobs]


def _offer(so_far: Message, ask: Callable[[], None]) -> None:
    with st.container(key="note-evaluate-long", horizontal=True, vertical_alignment="center"):
        st.markdown(md("On a table this large, the work takes a while. {so_far}.", so_far=so_far), width="content")
        st.button(t("Start"), key="evaluate-start", type="primary", on_click=ask)


class _Bar:
    """Progress. It has a Stop button if the work was asked for, and otherwise waits to see whether it is needed."""

    def __init__(
        self,
        slot: DeltaGenerator,
        words: Callable[[int, int], Message],
        total: int,
        done: int,
        stop: Callable[[], None] | None,
    ) -> None:
        self.slot = slot
        self.words = words
        self.total = total
        self.done = done
        self.address: str | None = None
        self.quiet_until = time.monotonic() + (0 if stop else QUIET)
        if stop:
            row = slot.container(horizontal=True, vertical_alignment="bottom")
            self.slot = row.container().empty()
            row.button(t("Stop"), key="evaluate-stop", on_click=stop)

    def show(self) -> None:
        words = self.words(self.done, self.total)
        if self.address:
            words = msg("{progress}, on the Dask cluster at {address}", progress=words, address=self.address)
        if self.address or time.monotonic() >= self.quiet_until:
            self.slot.progress(self.done / self.total, md(words))
            self.quiet_until = time.monotonic() + QUIET


def _complete(jobs: Sequence[Job], results: dict[Any, Any], address: str | None, bar: _Bar) -> None:
    """On the cluster, if there is one; in another process, if the server is busy; and what is left, here."""

    def work(runner: Callable[[Job, list[Piece]], Iterator[tuple[Piece, object]]]) -> None:
        bar.show()
        for job in jobs:
            if pieces := [piece for piece in job.pieces if results[job.key, piece] is None]:
                with closing(runner(job, pieces)) as outcomes:  # type: ignore[type-var]
                    for piece, result in outcomes:
                        results[job.key, piece] = job.kept(piece, result)
                        bar.done += 1
                        bar.show()
                        check_in()

    if address:
        bar.address = address
        try:
            work(lambda job, pieces: cluster.run_on_cluster(address, job.problem, pieces))
        except cluster.ClusterError as error:
            st.warning(md("{why} The work is done on this machine instead.", why=error.message))
        bar.address = None
    if LINE.busy and WORKER.ready and all(job.work <= SHORT_PIECE for job in jobs):
        LINE.give_way()
        work(lambda job, pieces: WORKER.run(job.problem, pieces))
    work(lambda job, pieces: run(job.problem, pieces, job.abreast))
