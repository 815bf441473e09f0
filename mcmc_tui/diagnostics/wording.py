"""Phrases that several findings share."""

from collections.abc import Iterable, Sequence


def listed(items: Sequence[str], total: int | None = None, most: int = 3) -> str:
    """`a`, `a and b`, `a, b and c`, or `a, b, c and 4 more` of `total` in all."""
    words = list(items[:most])
    if rest := (total or len(items)) - len(words):
        words.append(f"{rest:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def chains_named(indices: Iterable[int], noun: str = "chain") -> str:
    """`chain 2` or `chains 1 and 4`, from indices that count from 0."""
    numbers = [str(index + 1) for index in indices]
    return f"{noun}{'s' * (len(numbers) > 1)} {listed(numbers, most=6)}"


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."
