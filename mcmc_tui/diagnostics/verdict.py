"""What a sweep means: whether divergences vanish or persist, where estimates are biased, and what is quickest."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mcmc_tui.diagnostics.rounding import by_mcse
from mcmc_tui.diagnostics.scan import Point, Scan
from mcmc_tui.diagnostics.wording import listed

_CAUTIOUS_ACCEPT = 0.95
_BIASED = 3.0  # MCSE, in the median over repeats
_VANISHED = 1e-4  # divergences a draw


def judged(scan: Scan) -> Scan:
    """`scan` with its verdict, from the values that have results."""
    points = [point for point in scan.points if point.scores]
    if not points:
        return scan
    divergences, do_persist = _on_divergences(scan.name, points)
    bias, is_all_biased = _on_bias(scan, points)
    sentences = [divergences, bias, "" if do_persist else _on_efficiency(scan.name, points)]
    return replace(scan, verdict=" ".join(filter(None, sentences)), is_problem=do_persist or is_all_biased)


def _on_divergences(name: str, points: Sequence[Point]) -> tuple[str, bool]:
    points = [point for point in points if not math.isnan(point.median("divergences"))]
    if not points:
        return "", False
    if not any(point.figures("divergences").any() for point in points):
        return "No run diverged.", False
    if name in ("target_accept", "step_size") and len(given := [point for point in points if point.value]) > 1:
        return _as_steps_shorten(name, sorted(given, key=lambda point: point.value or 0, reverse=name == "step_size"))
    troubled = [point.label for point in points if _share(point, "divergences") >= 0.5]
    if not troubled:
        return "Divergences are few at every value, and no cause for alarm.", False
    rest = ", and few otherwise" * (len(troubled) < len(points))
    return f"Divergences are a problem at {name} = {listed(troubled, most=8)}{rest}.", False


def _share(point: Point, code: str | None = None) -> float:
    """Of the repeats that have the problem `code`, or any."""
    return float(np.mean([code in codes if code else bool(codes) for codes in point.problems]))


def _as_steps_shorten(name: str, points: Sequence[Point]) -> tuple[str, bool]:
    first, last = points[0], points[-1]
    trend = f"as {name} {'rises' if name == 'target_accept' else 'falls'}"
    counts = "a median of " + " and ".join(f"{end.median('divergences'):,.0f} at {end.label}" for end in (first, last))
    if all(map(_has_vanished, points)):
        return f"Divergences are rare at every value ({counts}), and no cause for alarm.", False
    if _has_vanished(last):
        enough = next(point for at, point in enumerate(points) if all(map(_has_vanished, points[at:])))
        return f"Divergences vanish {trend} ({counts}): they were false alarms, and {enough.label} is enough.", False
    if name == "target_accept" and float(last.value or 0) < _CAUTIOUS_ACCEPT:
        return f"Divergences remain ({counts}). Go on to 0.99 to see whether they vanish or persist.", False
    meaning = "they mean bias, and shorter steps will not remove it. Reparameterise."
    return f"Divergences persist {trend} ({counts}): {meaning}", True


def _has_vanished(point: Point) -> bool:
    """In most repeats, but for a stray one in a long run."""
    return point.median("divergences") < max(0.5, _VANISHED * point.median("draws") / 4)


def _on_bias(scan: Scan, points: Sequence[Point]) -> tuple[str, bool]:
    points = [point for point in points if not math.isnan(point.median("error"))]
    if not points:
        return "", False
    biased = [point for point in points if abs(point.median("error")) > _BIASED]
    if not biased:
        return f"The mean of {scan.parameter} is within {_BIASED:g} MCSE of the exact one at every value.", False
    worst = max(biased, key=lambda point: abs(point.median("bias")))
    mean, exact = (by_mcse(worst.median(figure), worst.median("mcse")) for figure in ("mean", "exact"))
    values = f"{scan.name} = {listed([point.label for point in biased], most=8)}"
    return (
        f"At {'every value' if len(biased) == len(points) > 1 else values}, the mean of {scan.parameter} is over "
        f"{_BIASED:g} MCSE from the exact {exact}: it is {'as far off as ' * (len(biased) > 1)}{mean}.",
        len(biased) == len(points),
    )


def _on_efficiency(name: str, points: Sequence[Point]) -> str:
    """Speed counts only among the values whose runs can be trusted."""
    sound = [point for point in points if _share(point) < 0.5]
    if not sound:
        return "No value gives runs that are mostly free of problems."
    # Samplers differ in more than their evaluations, so only time compares them.
    figure, unit = (
        ("ess_per_second", "a second") if name in ("sampler", "engine") else ("ess_per_evaluation", "an evaluation")
    )
    best = max(sound, key=lambda point: np.nan_to_num(point.median(figure)))
    if len(points) == 1 or math.isnan(best.median(figure)):
        return ""
    among = "Of the values whose runs are mostly free of problems, " * (len(sound) < len(points))
    return f"{among}{name} = {best.label} gives the most ESS {unit}."
