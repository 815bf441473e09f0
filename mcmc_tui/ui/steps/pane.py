"""StepsPane: one reel of the Player."""

import math
from collections.abc import Hashable

from mcmc_tui.plots.canvas import Canvas
from mcmc_tui.plots.look import Ink
from mcmc_tui.plots.steps.grounds import Ground
from mcmc_tui.plots.steps.picture import Count, picture
from mcmc_tui.samplers import SAMPLERS
from mcmc_tui.settings import shown
from mcmc_tui.ui.panes.reading import NothingToDraw
from mcmc_tui.ui.scene import Scene
from mcmc_tui.ui.steps.player import PACES, Player
from mcmc_tui.ui.steps.reel import Reel
from mcmc_tui.ui.steps.shaded import ShadedPane

_SAMPLED = 30_000


class StepsPane(ShadedPane):
    label = "Steps"
    help = (
        "One transition at a time, recorded from the real sampler. The shade is the target: its own density in one or "
        "two dimensions, and beyond that a long run projected on the chosen pair. Dots are some of the draws, and the "
        "bars along the edges are the marginals of all of them.\n\n"
        "A filled circle is the walker, and an open one a proposal or the point just left. A dotted ring is one "
        "standard deviation of the proposals. A proposal is accepted if a random number between 0 and 1 falls under "
        "the ratio. Ratios are of the density that the sampler sees, in which a positive parameter is its logarithm: "
        "l shows that scale. Beads are leapfrog steps. Their energy error should stay near 0, and a divergence is one "
        "that flies past 1,000.\n\n"
        "Side by side, two samplers take turns so that both have spent as many evaluations of the density. ESS is "
        "what each has got for them: the lesser bulk ESS of the two parameters."
    )
    is_live = True

    def __init__(self, side: int) -> None:
        super().__init__()
        self.side = side
        self.player: Player | None = None
        self.absence = ""  # why there is no reel
        self.frame = 0  # rises whenever the picture may have changed

    @property
    def reel(self) -> Reel | None:
        return self.player.reels[self.side] if self.player and self.side < len(self.player.reels) else None

    def heading(self, scene: Scene) -> str:
        if not (self.player and self.reel):
            return self.label
        stepper, (x, y), backdrop = self.reel.stepper, self.player.pair, self.player.backdrop
        parts = [SAMPLERS[stepper.spec.sampler].title]
        parts.append(y if x == y or (backdrop and backdrop.dimension == 1) else f"{y} against {x}")
        if self.player.replayed:
            chain, row = self.player.replayed
            stage = f"warmup {row + 1:,}" if row < stepper.spec.warmup else f"draw {row - stepper.spec.warmup + 1:,}"
            parts.insert(1, f"replay of chain {chain + 1}, {stage}")
        elif stepper.take and stepper.take.transition.is_warmup:
            parts.insert(1, "warmup")
        return " · ".join(parts)

    def is_quick(self, scene: Scene) -> bool:
        return True

    def question(self, scene: Scene) -> Hashable:
        return self.frame

    def version(self, scene: Scene) -> Hashable:
        return None

    def paint(self, scene: Scene, width: int, height: int) -> Canvas:
        player, reel = self.player, self.reel
        if not (player and reel):
            raise NothingToDraw(self.absence)
        stepper, backdrop = reel.stepper, player.backdrop
        if error := stepper.error or player.error:
            raise NothingToDraw(str(error))
        if not stepper.take:
            raise NothingToDraw(_journey(*stepper.journey, is_replay=bool(player.replayed)))
        if not backdrop or not backdrop.pair == stepper.take.transition.pair == player.pair:
            raise NothingToDraw("Shading the target…")
        sample = stepper.draws(_SAMPLED, but_last=not reel.is_whole or bool(player.replayed))
        ground = Ground(backdrop, sample, stepper.take.transition.points, player.zoom)
        canvas = picture(width, height, scene.look, ground, reel.beats, _counts(reel, len(player.reels) > 1))
        state = (f"▸ {PACES[player.pace].label}", Ink.GOOD) if player.is_playing else ("paused", Ink.NOTE)
        zoom = [(f"zoom {shown(2.0**player.zoom)}×", Ink.NOTE)] * bool(player.zoom)
        canvas.caption = [state, *zoom, *canvas.caption] if self.side == 0 else canvas.caption
        return canvas


def _journey(row: int, goal: int, *, is_replay: bool) -> str:
    if not row:
        return "Getting the sampler ready. The first time that a sampler is used, it is compiled."
    return f"{'Sampling again up to that transition' if is_replay else 'Warming up'}: {row:,} of {goal:,}."


def _counts(reel: Reel, is_compared: bool) -> list[Count]:
    """The most telling first."""
    stepper = reel.stepper
    draws, spent = ("draws", f"{stepper.iterations - (not reel.is_whole):,}"), ("evaluations", f"{reel.spent:,}")
    ess = ("ESS", "-" if math.isnan(stepper.ess) else f"{stepper.ess:,.0f}")
    accepted = ("acceptance", "-" if math.isnan(stepper.acceptance) else f"{stepper.acceptance:.0%}")
    keyed = zip(reel.knobs(), ("< >", "{ }"), strict=False)
    knobs = [(f"{name} {keys}", shown(float(f"{value:.2g}"))) for (name, value), keys in keyed]
    diverged = [("divergences", f"{stepper.divergences:,}")] * bool(stepper.divergences)
    if is_compared:
        return [spent, ess, draws, accepted, *diverged, *knobs]
    return [*knobs[:1], accepted, *knobs[1:], *diverged, draws, ess, spent]
