"""The Metropolis decision, with which several stories end."""

from collections.abc import Sequence

from mcmc_tui.marginal import Floats
from mcmc_tui.plots.look import Ink
from mcmc_tui.plots.steps.beat import PROPOSAL, REFUSED, WALKER, Beat, Figure, Mark
from mcmc_tui.plots.steps.instruments import gauge
from mcmc_tui.plots.ticks import brief


def ratio_text(ratio: float) -> str:
    return f"{ratio:.2f}" if 0.01 <= ratio < 10 else "over 1e200" if ratio > 1e200 else brief(ratio, 2)


def against(ratio: float, number: float) -> tuple[str, str]:
    """Both, with the digits that tell them apart."""
    digits = next((digits for digits in range(2, 9) if round(ratio, digits) != round(number, digits)), 9)
    return ratio_text(ratio) if digits == 2 else f"{ratio:.{digits}f}", f"{number:.{digits}f}"


def verdict(decision: Floats, start: Floats, proposed: Floats, figures: Sequence[Figure]) -> Beat:
    """From a DECISION event."""
    _, ratio, number, is_accepted = decision.tolist()
    shown, drawn = against(ratio, number)
    if is_accepted:
        marks = [Mark(start, PROPOSAL, Ink.LABEL), Mark(proposed, WALKER, Ink.GOOD)]
        words = f"The random number {drawn} is under the ratio {shown}, so it moves."
        return Beat("✓ Accepted", words, [*figures, *marks], Ink.GOOD, gauge(ratio, number), seconds=1.6)
    marks = [Mark(proposed, REFUSED, Ink.DIVERGENT), Mark(start, WALKER, Ink.STRONG)]
    words = f"The random number {drawn} is over the ratio {shown}. It stays, and counts again."
    return Beat("✗ Rejected", words, [*figures, *marks], Ink.DIVERGENT, gauge(ratio, number), seconds=1.6)
