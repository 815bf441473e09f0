"""Zarr stores in ArviZ's schema: a folder, or a zip file of one."""

import os
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from mcmc_tui.errors import missing_extra
from mcmc_tui.formats import arviz, pymc_store
from mcmc_tui.formats.arviz import Dataset, Stored
from mcmc_tui.formats.cube import Cube
from mcmc_tui.formats.cube_reader import CubeReader
from mcmc_tui.formats.reader import Stamp, fault
from mcmc_tui.text import printable

MARKERS = ("zarr.json", ".zgroup")
_GROUPS = (*arviz.GROUPS, pymc_store.STATE)


class ZarrReader(CubeReader):
    def current_stamp(self) -> Stamp:
        if not self.path.is_dir():
            return super().current_stamp()
        files = [status for group in _GROUPS for status in _statuses(self.path / group)]
        modified = max((status.st_mtime for status in files), default=0.0)
        return Stamp(sum(status.st_size for status in files), modified, self.path.stat().st_ino)

    @contextmanager
    def open(self) -> Iterator[Cube]:
        try:
            import zarr
        except ImportError as error:
            raise missing_extra(printable(f"Reading {self.path}"), "zarr") from error

        kind = zarr.storage.LocalStore if self.path.is_dir() else zarr.storage.ZipStore
        with closing(kind(self.path, read_only=True)) as store:
            with warnings.catch_warnings(action="ignore"):  # about stray files, and data types yet to be standardised
                # Consolidated metadata lags behind a store that is being written.
                root = zarr.open_group(store, mode="r", use_consolidated=False)
                groups = {name: self._dataset(root[name], root) for name in _GROUPS if name in root}
            state = groups.pop(pymc_store.STATE, None)
            cube = arviz.cube_of(self.path, groups)
            yield pymc_store.as_far_as_written(cube, state) if state else cube

    def _dataset(self, group: Any, root: Any) -> Dataset:
        refusal = fault(
            self.path, f"its group {group.basename} holds pickles, which can run code, so it is not opened."
        )
        try:
            arrays = sorted(group.arrays())
        except ValueError as error:  # some versions of zarr refuse them first
            if "pickle" in str(error):
                raise refusal from error
            raise
        if any(_is_pickled(array) for _, array in arrays):
            raise refusal
        variables = {name: Stored(array, _dimensions(array)) for name, array in arrays}
        return Dataset(variables, {**root.attrs, **group.attrs})


def _dimensions(array: Any) -> tuple[str, ...]:
    return tuple(getattr(array.metadata, "dimension_names", None) or array.attrs.get("_ARRAY_DIMENSIONS", ()))


def _is_pickled(array: Any) -> bool:
    described = array.metadata.to_dict()
    return "pickle" in str([described.get(key) for key in ("filters", "compressor", "codecs")]).lower()


def _statuses(folder: Path) -> Iterator[os.stat_result]:
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):  # a writer's temporary file
            yield path.stat()
