"""A whole picture of a beat: the target, and beside or beneath it the words, the instrument and the counts."""

import textwrap
from collections.abc import Sequence

from mcmc_tui.plots.canvas import Canvas, Phrase
from mcmc_tui.plots.look import Ink, Look
from mcmc_tui.plots.steps.beat import Beat, Instrument
from mcmc_tui.plots.steps.grounds import Ground
from mcmc_tui.plots.steps.islands import draw_islands, legend
from mcmc_tui.plots.steps.line import draw_hill
from mcmc_tui.plots.steps.plane import draw_plane
from mcmc_tui.plots.steps.shading import Shaded

Count = tuple[str, str]  # what is counted, and how many
_BESIDE_FROM = 70  # columns
_ROWS_FOR_WORDS = 5
_SMALLEST = 12, 4


def picture(
    width: int, height: int, look: Look, ground: Ground, beats: Sequence[Beat], counts: Sequence[Count]
) -> Canvas:
    """Of the last of `beats`. The earlier ones are listed if there is room."""
    canvas, beat, backdrop = Shaded(width, height, look), beats[-1], ground.backdrop
    if width >= _BESIDE_FROM:
        notes = Canvas(min(max(width * 3 // 10, 26), 40), height, look)
        _write_column(notes, beats, counts)
        canvas.paste(notes, width - notes.width - 1, 0)
        width -= notes.width + 3
    else:
        notes = Canvas(width - 2, min(height // 3, 11), look)
        _write_footnote(notes, beat, counts)
        canvas.paste(notes, 1, height - notes.height)
        height -= notes.height
    is_discrete = backdrop.marginals[1] and backdrop.marginals[1].discrete
    if width >= _SMALLEST[0] and height >= _SMALLEST[1]:
        draw = draw_islands if is_discrete else draw_hill if backdrop.dimension == 1 else draw_plane
        draw(canvas, width, height, ground, beat)
    canvas.caption = legend(look) if is_discrete else [_shade_legend(ground)]
    return canvas


def _shade_legend(ground: Ground) -> Phrase:
    backdrop = ground.backdrop
    if backdrop.is_exact:
        return "shade: the density", Ink.LABEL
    return "shade: a long run" + f", 2 of {backdrop.dimension:,} dimensions" * (backdrop.dimension > 2), Ink.LABEL


def _write_column(canvas: Canvas, beats: Sequence[Beat], counts: Sequence[Count]) -> None:
    """Nothing moves as the words change: they have their rows at the top, and the counts theirs at the foot."""
    beat, room = beats[-1], canvas.height - _ROWS_FOR_WORDS
    least = min(beat.instrument.most, 7) + 1 if beat.instrument else 0
    counts = counts[: max(room - least, 2)]
    foot = canvas.height - len(counts)
    for row, (name, number) in enumerate(counts, foot):
        canvas.write(0, row, name, Ink.LABEL)
        canvas.write_right(canvas.width, row, number)
    row = canvas.height - room
    if beat.instrument and (rows := min(beat.instrument.most, foot - row - 1)) >= beat.instrument.least:
        _write_words(canvas, beat, row)
        _draw_instrument(canvas, beat.instrument, 0, row, rows)
        row += rows + 1
    else:
        row = max(_write_words(canvas, beat, foot) + 1, row)
    earlier = {each.title: each for each in beats[:-1] if each.title != beat.title}
    for each in reversed(earlier.values()):
        if row + 1 + len(_wrapped(canvas, each.words)) >= foot:
            break
        row = _write_words(canvas, each, foot, row, faded=True) + 1


def _write_footnote(canvas: Canvas, beat: Beat, counts: Sequence[Count]) -> None:
    column = 0
    for name, number in counts:
        if column + len(name) + 1 + len(number) <= canvas.width:
            column = canvas.write_phrases(column, canvas.height - 1, [(name, Ink.LABEL), (number, Ink.STRONG)], 1) + 1
    words = Canvas(canvas.width, canvas.height - 1, canvas.look)
    if canvas.height >= 8 and canvas.width >= 54:
        words = Canvas(canvas.width - 28, canvas.height - 3, canvas.look)
        if beat.instrument:
            _draw_instrument(canvas, beat.instrument, words.width + 2, 1, min(beat.instrument.most, words.height))
    _write_words(words, beat, words.height)
    canvas.paste(words, 0, int(words.width < canvas.width))


def _draw_instrument(canvas: Canvas, instrument: Instrument, column: int, row: int, rows: int) -> None:
    part = Canvas(canvas.width - column, rows, canvas.look)
    instrument.draw(part)
    canvas.paste(part, column, row)


def _wrapped(canvas: Canvas, words: str, most: int | None = None) -> list[str]:
    ellipsis = canvas.look.text("…")
    return textwrap.wrap(canvas.look.text(words), max(canvas.width, 2), max_lines=most, placeholder=ellipsis)


def _write_words(canvas: Canvas, beat: Beat, end: int, start: int = 0, *, faded: bool = False) -> int:
    """Returns the row after them."""
    if start >= end:
        return start
    canvas.write(0, start, beat.title, Ink.LABEL if faded else beat.ink)
    lines = _wrapped(canvas, beat.words, end - start - 1)[: end - start - 1]
    for row, line in enumerate(lines, start + 1):
        canvas.write(0, row, line, Ink.WARMUP if faded else Ink.PLAIN)
    return start + 1 + len(lines)
