"""The bottom line: the keys that matter now."""

from collections.abc import Callable, Sequence

from mcmc_tui.ui.chrome.sketch import Line, Piece, Sketch, hint, spread, width_of
from mcmc_tui.ui.scene import Scene

Hint = tuple[str, str]  # keys as they are shown, and a word or two
_NAMES = {"esc": "escape", "?": "question_mark", "/": "slash", ":": "colon"}
_ALWAYS = (("?", "help"), ("q", "quit"))


class Footer(Sketch):
    def __init__(self, hints: Callable[[], Sequence[Hint]]) -> None:
        super().__init__()
        self._hints = hints

    def lines(self, scene: Scene, width: int, height: int) -> Sequence[Line]:
        left, right = [Piece(" ")], [piece for keys in _ALWAYS for piece in _clickable(*keys)][:-1]
        for pieces in (_clickable(*keys) for keys in self._hints()):
            if width_of([*left, *pieces, *right]) < width:
                left += pieces
        return [spread(left, right, width - 1)]


def _clickable(keys: str, words: str) -> Line:
    return hint(keys, words, _NAMES.get(keys, keys))
