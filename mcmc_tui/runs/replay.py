"""Making one transition of a run again, and checking that it is the very same."""

import numpy as np

from mcmc_tui.engine.cache import kernel_version
from mcmc_tui.errors import InputError
from mcmc_tui.runs.recording import Cue, Take
from mcmc_tui.runs.spec import RunSpec
from mcmc_tui.samplers.state import row_of
from mcmc_tui.trace import Trace


def cue_for(spec: RunSpec, build: str, trace: Trace, chain: int, row: int) -> Cue:
    """For the transition that gave `row`: from the last state known before it, or else from the seed."""
    earlier = [state for state in trace.chains[chain].landmarks if row_of(state) <= row]
    skip = spec.thin - 1 if row >= spec.warmup else 0
    return Cue(spec, build, chain, max(earlier, key=row_of, default=None), row, skip)


def confirm(take: Take, trace: Trace, chain: int, row: int) -> None:
    """Refuse a take that is not the transition behind `row`."""
    columns = {name: column for column, name in enumerate(take.names)}
    made = [take.draws[-1, columns[name]] if name in columns else np.nan for name in trace.names]
    diverging = trace.statistic("diverging", warmup=True)
    # A batch of rows and a single one may be reported by different instructions, and differ in their last bits.
    is_same = np.allclose(made, trace.chains[chain].values[row], rtol=1e-11, atol=0, equal_nan=True)
    if is_same and (diverging is None or diverging[chain][row] == take.divergences):
        return
    if (trace.info.spec or {}).get("kernel_version") != kernel_version():
        cause = "It was sampled by another version of mcmc-tui"
    else:
        cause = "It may have been sampled on another kind of processor, or from other data"
    raise InputError(
        f"This transition cannot be replayed: from the run's seed, chain {chain + 1} arrives at another draw. "
        f"{cause}. r reruns it here."
    )
