"""A study of how many robots a site needs, and its report."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._dispatch import Dispatcher
from .errors import InputError, NoPlanError
from .plans import Plan, ReadPlan, inline
from .reports import Progress, Report
from .runs import Run

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from ._types import OnProgress, StrPath


class FleetSizes(Report):
    """How many robots a site needs, how sure that is, and what would help.

    `print` gives the summary, and a notebook shows the report. It can be pickled, without its replay.
    """

    title: str
    verdict: Literal["enough", "unreachable", "still_rising", "cut_short", "jammed", "interrupted"]
    enough_robots: int | None
    """The smallest fleet that meets the target. There is none unless the verdict is `enough`."""
    upper_bound: bool
    """Whether the robots are a grid's, so that real ones would do less."""
    target: dict[str, Any]
    target_words: str | None
    robots: int | None
    """The fleet that is told of in detail, and that the next four figures are of."""
    share_on_time: float | None
    tasks_finished: float | None
    tasks_per_hour: float | None
    simulated_s: float
    most_per_hour: float | None
    """With endless orders, the most that the site does."""
    most_robots: int | None
    jammed: bool
    interrupted: bool
    obstacles: list[str]
    caveats: list[str]
    assumptions: list[dict[str, str]]
    seed: int
    sizes: list[dict[str, Any]]
    """Each size that had all its runs, with the `mean` and the `interval` of its main figures."""
    screened: list[dict[str, Any]]
    experiments: list[dict[str, Any]]
    """What would help, the most first."""
    stations: list[dict[str, Any]]
    priorities: list[dict[str, Any]]
    runs: list[dict[str, Any]]
    """The report of the first run of each size that was given."""

    _saved: str | None = None
    _beside: str | None = None
    _site: _native.Site | None = None

    def __init__(
        self, saved: str, site: _native.Site | None = None, beside: str | None = None
    ) -> None:
        keys, summary, self._csv, self._chart = _native.tell_study(saved, beside)
        super().__init__(keys, summary)
        self._saved, self._site, self._beside = saved, site, beside

    @property
    def _file(self) -> str:
        if self._saved is None:
            raise InputError("this comparison was pickled with no study; run it again")
        return self._saved

    def beside(self, other: FleetSizes | StrPath) -> FleetSizes:
        """The same study, whose summary and report set `other`, or a saved study, beside it."""
        other = other if isinstance(other, FleetSizes) else read_study(other)
        return FleetSizes(self._file, self._site, other._file)

    def first_run(self) -> Run | Plan:
        """Makes the first run of the fleet of `robots` again, to save or replay."""
        if self._site is not None:
            (_, _, plan), _, run = self._site.first_run(self._file, {})
            if run is not None:
                return Run(run)
            if plan is not None:
                return ReadPlan(plan)
        raise NoPlanError("there is no run: the study was saved, or came to no fleet")

    def to_html(self, *, replay: bool = True) -> str:
        """The report, as one page that needs no other file. Its replay takes one more run."""
        page = self._site.replay(self._file, {}) if replay and self._site is not None else None
        return _native.study_page(self._file, self._beside, page)

    def save_report(self, path: StrPath, *, replay: bool = True) -> None:
        """Saves the page that `to_html` gives."""
        _native.save_bytes(path, self.to_html(replay=replay).encode())

    def save(self, path: StrPath) -> None:
        """Saves the study, for `read_study` and `beside`."""
        _native.save_bytes(path, self._file.encode())

    def save_csv(self, path: StrPath) -> None:
        """Saves a row for each size."""
        _native.save_bytes(path, self._csv)

    def save_chart(self, path: StrPath) -> None:
        """Saves the charts as SVG."""
        _native.save_bytes(path, self._chart)

    def _repr_html_(self) -> str | None:
        return None if self._saved is None else inline(self.to_html(replay=False))

    def _repr_svg_(self) -> str:
        return self._chart.decode()

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_site"}


def read_study(path: StrPath) -> FleetSizes:
    """Reads a study that `FleetSizes.save` or the command's `--save-study` saved."""
    return FleetSizes(_native.read_study(path))


@dataclass(frozen=True)
class _Trial:
    """All that a worker needs, so that it reads no file."""

    model: str
    trial: str

    def __call__(self) -> str:
        return _native.measure(self.model, self.trial, {})


def _study_on(
    executor: Executor, workers: int | None, site: _native.Site, progress: OnProgress | None
) -> str:
    """Hands each batch of runs that the study wants to `executor`, until it wants no more."""
    model, dispatcher = site.model(), Dispatcher(executor, workers, 1)
    while wanted := site.wanted():
        for call, outcome in dispatcher.run_all(_Trial(model, trial) for trial in wanted):
            if isinstance(outcome, BaseException):
                raise outcome
            done = site.record(call.trial, outcome)
            if progress is not None:
                progress(Progress(done))
    return site.recorded_study()
