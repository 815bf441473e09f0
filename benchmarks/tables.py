"""Results as Markdown, ready for docs/performance.md."""


def print_table(header, rows):
    for cells in (header, ["---"] * len(header)):
        print("| " + " | ".join(cells) + " |")
    for row in rows:
        print("| " + " | ".join(map(figure, row)) + " |", flush=True)


def figure(value):
    """Three significant digits."""
    if not isinstance(value, float):
        return str(value)
    return f"{float(f'{value:.3g}'):,.0f}" if abs(value) >= 100 else f"{value:.3g}"
