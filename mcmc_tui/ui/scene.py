"""Scene: all that the views draw from. The app makes a new one whenever anything in it changes."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from mcmc_tui.plots.look import Look
from mcmc_tui.trace import Trace

if TYPE_CHECKING:
    from mcmc_tui.diagnostics import Analysis
    from mcmc_tui.runs.spec import RunSpec
    from mcmc_tui.runs.sweep import Sweep


@dataclass(frozen=True, eq=False)
class KeptRun:
    """An earlier run of this sitting. Compare works out its `analysis` if there is none."""

    label: str
    trace: Trace
    analysis: Analysis | None = None


@dataclass(frozen=True)
class Controls:
    """What the keys of one view have set. Each view puts its own into the Scene that its panes get."""

    window: tuple[int, int] | None = None  # the rows that traces are zoomed to, from and up to
    cursor: tuple[int, int] | None = None  # the chain and row of a divergence
    overlaid: bool = False  # chains share one plot, in place of a lane each
    by_chain: bool = False  # scatters have a colour for each chain
    failures: bool = False  # divergences are marked where the integrator failed
    grid: tuple[str, ...] = ()  # the parameters of the grid of pairs, of which the first may not fit
    side_by_side: bool = False  # compared runs have a plot each
    runs: tuple[int, ...] = ()  # those compared, as indices into Scene.runs
    run_cursor: int = 0  # the run that is picked, counted back from this one
    by_time: bool = False  # efficiency is ESS a second
    order: int = 0  # which of the Summary's orders
    reverse: bool = False


@dataclass(frozen=True, eq=False)
class Scene:
    trace: Trace = field(default_factory=lambda: Trace([]))  # a snapshot
    analysis: Analysis | None = None  # of this run, though perhaps of fewer draws
    parameter: str = ""
    partner: str = ""  # the x of a pair, whose y is `parameter`
    search: str = ""  # narrows lists of parameters: see `matching`
    log_scale: bool = False
    hidden: frozenset[int] = frozenset()  # chains, counted from 0
    show_warmup: bool = True
    look: Look = field(default_factory=Look)
    label: str = "this run"  # its name in Compare
    kept: tuple[KeptRun, ...] = ()  # oldest first
    sweep: Sweep | None = None
    spec: RunSpec | None = None
    controls: Controls = Controls()

    @property
    def chains(self) -> list[int]:
        """The chains that are not hidden."""
        return [index for index in range(len(self.trace.chains)) if index not in self.hidden]

    @property
    def runs(self) -> list[KeptRun]:
        """The kept runs and then this one."""
        return [*self.kept, KeptRun(self.label, self.trace, self.analysis)]


def matching(names: list[str], search: str) -> list[int]:
    """The indices of the names that hold `search`, in any case."""
    wanted = search.strip().casefold()
    return [index for index, name in enumerate(names) if wanted in name.casefold()]
