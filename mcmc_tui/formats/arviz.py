"""ArviZ's groups as a Cube, as PyMC, NumPyro, nutpie and we write them, in netCDF, Zarr or memory."""

import json
import math
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mcmc_tui.formats.cube import Array, Block, Cube, Section, unpadded_lengths
from mcmc_tui.formats.manifest import Manifest
from mcmc_tui.formats.reader import MOST_CHAINS, MOST_COLUMNS, NothingYet, check_limit, fault
from mcmc_tui.formats.statistics import recognised
from mcmc_tui.trace import RunInfo, element_names

GROUPS = ("posterior", "sample_stats", "warmup_posterior", "warmup_sample_stats")
_SAMPLE_DIMENSIONS = ("chain", "draw")
_LIBRARIES = {"pymc": "PyMC", "numpyro": "NumPyro", "cmdstanpy": "CmdStan", "blackjax": "BlackJAX"}


class Stored(NamedTuple):
    array: Array
    dimensions: tuple[str, ...]


class Dataset(NamedTuple):
    """One group. A coordinate is a variable with the name of its dimension."""

    variables: dict[str, Stored]
    attributes: Mapping[str, Any]

    @property
    def sampled(self) -> dict[str, Stored]:
        """The variables that have a number for each draw."""
        return {
            name: stored
            for name, stored in self.variables.items()
            if set(_SAMPLE_DIMENSIONS) <= set(stored.dimensions) and stored.array.dtype.kind in "biuf"
        }


def cube_of(path: Path, groups: Mapping[str, Dataset], manifest: Manifest | None = None) -> Cube:
    if manifest:
        return _our_cube(groups, manifest)
    if "posterior" not in groups or not groups["posterior"].sampled:
        raise fault(path, "it has no posterior group with numbers by chain and draw.", kind=NothingYet)
    names, columns = _names(path, groups["posterior"])
    statistics = recognised(groups["sample_stats"].sampled) if "sample_stats" in groups else {}
    draws = _section(groups, "", columns, statistics)
    check_limit(path, len(draws.lengths), MOST_CHAINS, "chains")
    has_warmup = "warmup_posterior" in groups and columns.keys() <= groups["warmup_posterior"].sampled.keys()
    warmup = _section(groups, "warmup_", columns, statistics) if has_warmup else None
    info = _info(path, groups, statistics)
    for section in filter(None, (warmup, draws)):
        room = max(section.lengths, default=0)
        section.lengths = unpadded_lengths(section.values, len(section.lengths), room)
        info.complete &= min(section.lengths, default=0) == room
    info.planned_draws = max(info.planned_draws or 0, draws.values[0].extent[1])
    info.planned_warmup = warmup.values[0].extent[1] if warmup else 0
    info.complete &= min(draws.lengths, default=0) == info.planned_draws
    return Cube(names, list(statistics), draws, info, warmup)


def _our_cube(groups: Mapping[str, Dataset], manifest: Manifest) -> Cube:
    def section(prefix: str, rows: str) -> Section:
        stored = _section(groups, prefix, manifest.columns, {name: name for name in manifest.statistics})
        return Section(stored.values, stored.statistics, [chain[rows] for chain in manifest.chains])

    warmup = section("warmup_", "warmup") if "warmup_posterior" in groups else None
    return Cube(manifest.names, manifest.statistics, section("", "draws"), manifest.info, warmup, manifest)


def _names(path: Path, posterior: Dataset) -> tuple[list[str], dict[str, range]]:
    """Of all elements, and the columns of each variable."""
    names: list[str] = []
    columns = {}
    for name, (array, dimensions) in posterior.sampled.items():
        own = [pair for pair in zip(dimensions, array.shape, strict=True) if pair[0] not in _SAMPLE_DIMENSIONS]
        shape = [size for _, size in own]
        check_limit(path, len(names) + math.prod(shape), MOST_COLUMNS, "parameters or more")
        if math.prod(shape):
            columns[name] = range(len(names), len(names) + math.prod(shape))
            names += element_names(name, shape, [_labels(posterior, *pair) for pair in own])
    return names, columns


def _labels(dataset: Dataset, dimension: str, size: int) -> list[str] | None:
    """None for the 0, 1, 2, ... that ArviZ makes up for a dimension with no labels, since we count from 1."""
    if dimension not in dataset.variables:
        return None
    values = np.asarray(dataset.variables[dimension].array[:])
    if values.dtype.kind == "M":
        values = np.datetime_as_string(values, unit="auto")
    labels = [value.decode(errors="replace") if isinstance(value, bytes) else str(value) for value in values.tolist()]
    return labels if len(set(labels)) == len(labels) == size and labels != list(map(str, range(size))) else None


def _over_step_methods(statistic: str, values: np.ndarray) -> np.ndarray:
    """A sampler made of several step methods reports a value for each."""
    return values.max(axis=2, keepdims=True) if statistic == "diverging" else values.mean(axis=2, keepdims=True)


def _section(
    groups: Mapping[str, Dataset], prefix: str, columns: Mapping[str, Any], statistics: Mapping[str, str]
) -> Section:
    variables = groups[f"{prefix}posterior"].variables
    values = [_block(variables[name], where) for name, where in columns.items()]
    reported = groups.get(f"{prefix}sample_stats", Dataset({}, {})).sampled
    blocks = [
        _block(reported[theirs], [column], partial(_over_step_methods, ours))
        for column, (ours, theirs) in enumerate(statistics.items())
        if theirs in reported
    ]
    chains, draws = values[0].extent if values else (0, 0)
    return Section(values, [block for block in blocks if block.extent == (chains, draws)], [draws] * chains)


def _block(stored: Stored, columns: Any, convert: Callable[..., Any] | None = None) -> Block:
    return Block(stored.array, columns, (stored.dimensions.index("chain"), stored.dimensions.index("draw")), convert)


def _info(path: Path, groups: Mapping[str, Dataset], statistics: Mapping[str, str]) -> RunInfo:
    attributes = {name: value for group in groups.values() for name, value in group.attributes.items()}
    is_nutpies_store = attributes.get("sampler") == "nuts-rs"  # what it writes as it samples
    library = str(attributes.get("inference_library", "nutpie" if is_nutpies_store else "ArviZ"))
    info = RunInfo(path.stem, _LIBRARIES.get(library, library), "nuts" if "tree_depth" in statistics else None)
    info.dependent_chains = library == "emcee"
    if isinstance(seconds := attributes.get("sampling_time"), float):
        info.sampling_seconds = float(seconds)
    if library == "nutpie" and "inference_library_settings" in attributes:
        _add_nutpie_settings(info, json.loads(attributes["inference_library_settings"]))
    elif is_nutpies_store:
        described = {
            "settings": attributes.get("sampler_settings", {}),
            "adaptation": attributes.get("adaptation_kind"),
        }
        _add_nutpie_settings(info, described)
    return info


def _add_nutpie_settings(info: RunInfo, described: dict[str, Any]) -> None:
    settings = described.get("settings", {})
    info.seed, info.planned_draws = settings.get("seed"), settings.get("num_draws")
    given = {
        "max_depth": settings.get("maxdepth"),
        "target_accept": settings.get("adapt_options", {}).get("step_size_settings", {}).get("target_accept"),
        "metric": {"diag": "diagonal", "diagonal": "diagonal", "low_rank": "low-rank"}.get(
            described.get("adaptation", "")
        ),
    }
    info.settings = {name: value for name, value in given.items() if value is not None}
