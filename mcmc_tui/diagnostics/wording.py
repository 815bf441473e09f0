"""Phrases that several findings share."""

from collections.abc import Iterable, Sequence


def listed(items: Sequence[str], total: int | None = None, most: int = 3) -> str:
    """`a`, `a and b`, `a, b and c`, or `a, b, c and 4 more` of `total` in all."""
    total = total or len(items)
    words = list(items[: most + (total == most + 1)])  # a name is as short as "1 more"
    if rest := total - len(words):
        words.append(f"{rest:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def chains_named(indices: Iterable[int], noun: str = "chain") -> str:
    """`chain 2` or `chains 1 and 4`, from indices that count from 0."""
    numbers = [str(index + 1) for index in indices]
    return f"{noun}{'s' * (len(numbers) > 1)} {listed(numbers, most=6)}"


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."
