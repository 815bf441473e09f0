"""The paces that `+` and `-` step through, in rows a second for each chain. None is unthrottled."""

from mcmc_tui.runs.spec import RunSpec

PACES = (2, 10, 50, 200, 1_000, 5_000)
_WATCHABLE = 200  # a default run takes ten seconds
_LONGEST = 10  # seconds, for a run that is longer than the default


def watchable(spec: RunSpec) -> float:
    return max(_WATCHABLE, round(spec.rows / _LONGEST))


def faster(pace: float | None) -> float | None:
    return None if pace is None else next((step for step in PACES if step > pace), None)


def slower(pace: float | None) -> float:
    return next((step for step in reversed(PACES) if pace is None or step < pace), PACES[0])


def pace_text(pace: float | None) -> str:
    return "full speed" if pace is None else f"{pace:,.0f}/s"
