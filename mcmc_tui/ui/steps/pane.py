"""StepsPane: one reel of the Player."""

import math
from collections.abc import Hashable
from itertools import groupby

from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.strip import Strip

from mcmc_tui.plots.canvas import Canvas
from mcmc_tui.plots.look import ASCII, Ink
from mcmc_tui.plots.steps.grounds import Ground
from mcmc_tui.plots.steps.picture import Count, picture
from mcmc_tui.plots.steps.shading import Shaded
from mcmc_tui.samplers import SAMPLERS
from mcmc_tui.settings import shown
from mcmc_tui.ui.panes.pane import Pane
from mcmc_tui.ui.panes.reading import NothingToDraw
from mcmc_tui.ui.scene import Scene
from mcmc_tui.ui.steps.player import PACES, Player
from mcmc_tui.ui.steps.reel import Reel

_SAMPLED, _RECENT = 20_000, 2_000
_DEPTHS = (0, 0.08, 0.13, 0.19, 0.25, 0.32, 0.39, 0.46)  # of each tone, from the background to the labels' colour


class StepsPane(Pane):
    label = "Steps"
    help = (
        "One transition at a time, recorded from the real sampler. The shade is the target: its own density in one or "
        "two dimensions, and beyond that a long run projected on the chosen pair. Dots are the latest draws, and the "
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
        self._toned: dict[tuple[int, int, int], Style] = {}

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
        sample, recent, unseen = (
            stepper.sample(_SAMPLED),
            stepper.recent(_RECENT),
            None if reel.is_whole and not player.replayed else -1,
        )
        ground = Ground(backdrop, sample[:unseen], recent[:unseen], stepper.take.transition.points, player.zoom)
        canvas = picture(width, height, scene.look, ground, reel.beats, _counts(reel, len(player.reels) > 1))
        state = (f"▸ {PACES[player.pace].label}", Ink.GOOD) if player.is_playing else ("paused", Ink.NOTE)
        zoom = [(f"zoom {shown(2.0**player.zoom)}×", Ink.NOTE)] * bool(player.zoom)
        canvas.caption = [state, *zoom, *canvas.caption] if self.side == 0 else canvas.caption
        return canvas

    def render_line(self, y: int) -> Strip:
        canvas, strip = self.canvas, super().render_line(y)
        if not (isinstance(canvas, Shaded) and y < canvas.height and canvas.tones[y].any()):
            return strip
        cells = zip(canvas.cells[y].tolist(), canvas.inks[y].tolist(), canvas.tones[y].tolist(), strict=True)
        looks = [self._appearance(text, ink, *tones) for text, ink, tones in cells]
        segments = [
            Segment("".join(text for text, _ in run), self._style(*key))
            for key, run in groupby(looks, key=lambda look: look[1])
        ]
        return Strip(segments, canvas.width).adjust_cell_length(self.size.width, self._ink_styles[0])

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._toned = {}

    def _appearance(self, text: str, ink: int, upper: int, lower: int) -> tuple[str, tuple[int, int, int]]:
        """An empty cell shows both its tones. One with a mark has the mean of them behind it."""
        if text == " " and upper != lower and self.canvas.look.glyphs is not ASCII:
            return "▀", (Ink.PLAIN, upper, lower)
        middle = (upper + lower + 1) // 2
        return text, (Ink.PLAIN if text == " " else ink, middle, middle)

    def _style(self, ink: int, upper: int, lower: int) -> Style:
        if (key := (ink, upper, lower)) not in self._toned:
            background, deepest = self.background_colors[1], Color.parse(self.canvas.look.palette.label)
            above, below = (background.blend(deepest, _DEPTHS[tone]).rich_color for tone in key[1:])
            ground = Style(color=above if upper != lower else None, bgcolor=below)
            self._toned[key] = self._ink_styles[ink] + (ground if upper or lower else None)
        return self._toned[key]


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
