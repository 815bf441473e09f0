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
    analysis: "Analysis | None" = None


@dataclass(frozen=True, eq=False)
class Scene:
    trace: Trace = field(default_factory=lambda: Trace([]))  # a snapshot
    analysis: "Analysis | None" = None  # of this run, though perhaps of fewer draws
    parameter: str = ""
    partner: str = ""  # the other axis of a pair
    search: str = ""  # narrows lists of parameters: see `matching`
    log_scale: bool = False
    hidden: frozenset[int] = frozenset()  # chains, counted from 0
    show_warmup: bool = True
    look: Look = field(default_factory=Look)
    label: str = "this run"  # its name in Compare
    kept: tuple[KeptRun, ...] = ()  # oldest first
    sweep: "Sweep | None" = None
    spec: "RunSpec | None" = None

    @property
    def chains(self) -> list[int]:
        """The chains that are not hidden."""
        return [index for index in range(len(self.trace.chains)) if index not in self.hidden]


def matching(names: list[str], search: str) -> list[int]:
    """The indices of the names that hold `search`, in any case."""
    wanted = search.strip().casefold()
    return [index for index, name in enumerate(names) if wanted in name.casefold()]
