"""HDF5 files: netCDF in ArviZ's schema, and emcee's backend."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from mcmc_tui.formats import arviz, emcee, manifest
from mcmc_tui.formats.arviz import Dataset, Stored
from mcmc_tui.formats.cube import Cube
from mcmc_tui.formats.cube_reader import CubeReader
from mcmc_tui.formats.manifest import Manifest
from mcmc_tui.formats.reader import Damaged, fault

_BARE_DIMENSION = "This is a netCDF dimension but not a netCDF variable"


class Hdf5Reader(CubeReader):
    @contextmanager
    def open(self) -> Iterator[Cube]:
        import h5py

        # Given a path, HDF5 would lock the file, and the lock would kill a sampler that is writing it.
        with self.path.open("rb", buffering=0) as file, h5py.File(file, "r") as root:
            if backends := emcee.backends(root):
                yield emcee.cube_of(self.path, backends)
            elif "posterior" in root or manifest.FORMAT_ATTRIBUTE in root.attrs:
                saved = self._manifest(root)
                groups = {name: _dataset(root[name]) for name in arviz.GROUPS if name in root}
                yield arviz.cube_of(self.path, groups, saved)
            else:
                raise fault(
                    self.path, "this HDF5 file has neither ArviZ's posterior group nor an emcee chain.", kind=Damaged
                )

    def _manifest(self, root: Any) -> Manifest | None:
        attributes = _attributes(root)
        version = attributes.get(manifest.FORMAT_ATTRIBUTE)
        if version is not None and version > manifest.FORMAT:
            raise fault(
                self.path,
                f"it is in format {version}, and this mcmc-tui reads up to format {manifest.FORMAT}. "
                "Upgrade mcmc-tui to open it.",
            )
        # xarray adds fill values when it writes a file again, and our manifest may no longer describe it.
        if version is None or any("_FillValue" in node.attrs for node in root["posterior"].values()):
            return None
        group = root[manifest.GROUP]
        return Manifest.parse(_attributes(group)["description"], group["archive"][:].tobytes())


def _dataset(group: Any) -> Dataset:
    import h5py

    variables = {
        name: Stored(node, _dimensions(name, node))
        for name, node in group.items()
        if isinstance(node, h5py.Dataset) and not str(_plain(node.attrs.get("NAME"))).startswith(_BARE_DIMENSION)
    }
    return Dataset(variables, _attributes(group))


def _dimensions(name: str, node: Any) -> tuple[str, ...]:
    if node.is_scale:
        return (name,)
    return tuple(axis[0].name.rpartition("/")[2] if len(axis) else "" for axis in node.dims)


def _attributes(node: Any) -> dict[str, Any]:
    return {name: _plain(value) for name, value in node.attrs.items()}


def _plain(value: Any) -> Any:
    """netCDF wraps a number in an array, and may give text as bytes."""
    if isinstance(value, np.ndarray | np.generic) and value.size == 1:
        value = value.item()
    return value.decode(errors="replace") if isinstance(value, bytes) else value
