"""Our one stored format: netCDF in ArviZ's schema, with a manifest beside its groups."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any, BinaryIO

import numpy as np

from mcmc_tui.formats import loader, manifest
from mcmc_tui.formats.atomic import PathLike, replacing
from mcmc_tui.formats.schema import Group, dimensions, groups_of
from mcmc_tui.formats.variables import Variable
from mcmc_tui.text import printable
from mcmc_tui.trace import Trace

_VALUES_A_WRITE = 1 << 19


def read(path: PathLike) -> Trace:
    """With all that `save` kept."""
    return loader.read(path)


def save(trace: Trace, path: PathLike, *, overwrite: bool = False) -> None:
    import h5netcdf

    trace = trace.snapshot()
    groups = groups_of(trace)
    with replacing(path, overwrite) as file:
        sink = _Sink(file)
        try:
            with h5netcdf.File(sink, "w") as root:
                root.attrs[manifest.FORMAT_ATTRIBUTE] = manifest.FORMAT
                _write_manifest(root.create_group(manifest.GROUP), trace, groups["posterior"].variables)
                for name, group in groups.items():
                    _write_group(root.create_group(name), group, _attributes(trace))
                    sink.raise_failure()
        finally:
            sink.raise_failure()


def _attributes(trace: Trace) -> dict[str, Any]:
    info = trace.info
    attributes = {
        "created_at": datetime.now(UTC).isoformat(),
        "inference_library": printable(info.software),
        "sampling_time": info.sampling_seconds,
    }
    return {name: value for name, value in attributes.items() if value}


def _write_manifest(node: Any, trace: Trace, variables: list[Variable]) -> None:
    archive = manifest.archive(trace)
    node.attrs["description"] = manifest.description(trace, variables)
    node.dimensions["byte"] = len(archive)
    node.create_variable("archive", ("byte",), data=archive)


def _write_group(node: Any, group: Group, attributes: dict[str, Any]) -> None:
    import h5py

    node.attrs.update(attributes)
    for name, labels in group.coordinates.items():
        node.dimensions[name] = len(labels)
        node.create_variable(name, (name,), h5py.string_dtype() if labels.dtype == object else labels.dtype, labels)
    for variable in group.variables:
        _write_variable(node, group, variable)


def _write_variable(node: Any, group: Group, variable: Variable) -> None:
    is_flag = group.is_flag(variable)
    stored = node.create_variable(variable.name, dimensions(variable), np.int8 if is_flag else np.float64)
    if is_flag:
        stored.attrs["dtype"] = "bool"  # how xarray stores one
    step = max(1, _VALUES_A_WRITE // max(1, variable.columns.size * len(group.chains)))
    for start in range(0, group.length, step):
        rows = slice(start, min(start + step, group.length))
        array = group.array(variable, rows)
        stored[:, rows] = (array == 1).astype(np.int8) if is_flag else array


class _Sink(io.RawIOBase):
    """Keeps a failed write from HDF5, which then cannot close the file and may crash at exit."""

    def __init__(self, file: BinaryIO) -> None:
        self._descriptor = file.fileno()
        self._position = 0
        self._failure: OSError | None = None

    def raise_failure(self) -> None:
        if self._failure:
            raise self._failure

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + {os.SEEK_CUR: self._position, os.SEEK_END: os.fstat(self._descriptor).st_size}.get(
            whence, 0
        )
        return self._position

    def readinto(self, buffer: Any) -> int:
        count = os.preadv(self._descriptor, [buffer], self._position)
        self._position += count
        return count

    def write(self, buffer: Any) -> int:
        rest = memoryview(buffer)
        end = self._position + len(rest)
        with self._noting_failure():
            while rest:
                rest = rest[os.pwrite(self._descriptor, rest, end - len(rest)) :]
        self._position = end
        return len(buffer)

    def truncate(self, size: int | None = None) -> int:
        size = self._position if size is None else size
        with self._noting_failure():
            os.ftruncate(self._descriptor, size)
        return size

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self._failure = self._failure or error
