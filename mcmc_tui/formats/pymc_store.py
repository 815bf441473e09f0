"""The Zarr store that PyMC's ZarrTrace writes as it samples.

The rows to come are zeros, and until the run ends, the warmup lies in the posterior group.
"""

from dataclasses import replace

from mcmc_tui.formats.arviz import Dataset
from mcmc_tui.formats.cube import Cube, Section

STATE = "_sampling_state"


def as_far_as_written(cube: Cube, state: Dataset) -> Cube:
    tune = int(state.variables["tuning_steps"].array[()])
    rows = state.variables["draw_idx"].array[:].tolist()  # by chain, warmup included
    stored, skipped = cube.draws, 0 if cube.warmup else tune
    warmup = replace(cube.warmup or stored, lengths=[min(count, tune) for count in rows])
    draws = Section(
        [replace(block, skipped=skipped) for block in stored.values],
        [replace(block, skipped=skipped) for block in stored.statistics],
        [max(0, count - tune) for count in rows],
    )
    planned = draws.values[0].extent[1]
    info = replace(cube.info, software="PyMC", planned_warmup=tune, planned_draws=planned)
    info.complete = min(draws.lengths) == planned
    return replace(cube, warmup=warmup, draws=draws, info=info)
