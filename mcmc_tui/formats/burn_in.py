"""`--discard N`: the first draws of each chain count as warmup, for files that do not mark their burn-in."""

import copy

from mcmc_tui.errors import InputError
from mcmc_tui.settings import Setting
from mcmc_tui.trace import ChainTrace, RunInfo

_DISCARD = Setting("discard", int, 0, "", low=0)


class BurnIn:
    """Readers keep their chains as the file has them. The Trace gets stand-ins, which share their rows."""

    def __init__(self, draws: int) -> None:
        _DISCARD.parse(draws)
        self._draws = int(draws)
        self._stand_ins: dict[ChainTrace, ChainTrace] = {}

    def applied_to(self, chains: list[ChainTrace]) -> list[ChainTrace]:
        """The same stand-in for a chain each time, brought up to date."""
        if not self._draws:
            return chains
        self._stand_ins = {chain: self._stand_ins.get(chain) or copy.copy(chain) for chain in chains}
        for chain, stand_in in self._stand_ins.items():
            vars(stand_in).update(vars(chain), warmup=min(chain.rows, chain.warmup + self._draws), state=None)
        return list(self._stand_ins.values())

    def amend(self, info: RunInfo) -> None:
        if not self._draws:
            return
        longest = max((chain.draws for chain in self._stand_ins), default=0)
        if info.complete and longest <= self._draws:
            raise InputError(f"Discarding {self._draws:,} draws leaves none: a chain has {longest:,}.", "discard")
        if info.planned_draws is not None:
            moved = min(self._draws, info.planned_draws)
            info.planned_warmup, info.planned_draws = (info.planned_warmup or 0) + moved, info.planned_draws - moved
        info.spec = None  # it no longer describes these rows, so they cannot be resumed
        info.notes.append(f"The first {self._draws:,} draws of each chain count as warmup.")
