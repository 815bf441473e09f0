"""NumPy's .npy and .npz files. Nothing is ever unpickled."""

import math
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy_format
from numpy.typing import NDArray

from mcmc_tui import memory
from mcmc_tui.formats.cube import Block, Cube, Section
from mcmc_tui.formats.cube_reader import CubeReader
from mcmc_tui.formats.reader import MOST_CHAINS, MOST_COLUMNS, Damaged, check_limit, fault
from mcmc_tui.text import printable
from mcmc_tui.trace import RunInfo, element_names

_UNNAMED = {"arr_0", "chain", "chains", "draws", "posterior", "samples", "trace"}
_NAME_LISTS = ("names", "labels", "parameters", "param_names", "parameter_names")
_LAYOUT = "Save it as chain x draw x parameter"


class NpyReader(CubeReader):
    @contextmanager
    def open(self) -> Iterator[Cube]:
        with self.path.open("rb") as file:
            yield cube_of(self.path, {"arr_0": _StoredArray(self.path, file, self.stamp.size)})


class NpzReader(CubeReader):
    @contextmanager
    def open(self) -> Iterator[Cube]:
        with zipfile.ZipFile(self.path) as archive, ExitStack() as stack:
            arrays = {
                member.filename.removesuffix(".npy"): _StoredArray(
                    self.path, stack.enter_context(archive.open(member)), member.file_size
                )
                for member in archive.infolist()
                if member.filename.endswith(".npy")
            }
            yield cube_of(self.path, arrays)


def cube_of(path: Path, arrays: Mapping[str, Any]) -> Cube:
    """From one array of chain x draw x parameter, or from an array of chain x draw x anything for each name."""
    numeric = {name: array for name, array in arrays.items() if array.dtype.kind in "biuf" and array.shape}
    if not numeric:
        raise fault(path, "it holds no array of real numbers.")
    largest = max(numeric, key=lambda name: (len(numeric[name].shape), math.prod(numeric[name].shape)))
    if largest in _UNNAMED:
        numeric = {"x": _with_chain_axis(path, numeric[largest])}
    elif len(numeric[largest].shape) == 1:
        numeric = {name: array.reshape((1, *array.shape)) for name, array in numeric.items()}
    chains, draws = numeric["x" if largest in _UNNAMED else largest].shape[:2]
    if chains > max(draws, 64):
        raise fault(path, f"its first two axes have lengths {chains:,} and {draws:,}, which look swapped. {_LAYOUT}.")
    check_limit(path, chains, MOST_CHAINS, "chains")
    sampled = {name: array for name, array in numeric.items() if array.shape[:2] == (chains, draws)}
    names, blocks = _blocks(path, sampled)
    listed = next((name for name in _NAME_LISTS if name in arrays and _are_names(arrays[name], len(names))), None)
    info = RunInfo(path.stem)
    if left_out := [name for name in arrays if name not in (*sampled, largest, listed)]:
        info.notes.append(printable(f"These arrays were not read as parameters: {', '.join(left_out[:12])}."))
    names = arrays[listed][:].astype(str).tolist() if listed else names
    if len(set(names)) < len(names):
        raise fault(path, "two parameters have the same name.")
    return Cube(names, [], Section(blocks, [], [draws] * chains), info)


def _with_chain_axis(path: Path, array: Any) -> Any:
    if len(array.shape) == 2 and array.shape[0] <= array.shape[1]:
        raise fault(
            path,
            f"an array of shape {array.shape} could be chain x draw or draw x parameter. "
            f"{_LAYOUT}: draws[:, :, None] or draws[None].",
        )
    return array if len(array.shape) > 2 else array.reshape((1, array.shape[0], math.prod(array.shape[1:])))


def _blocks(path: Path, arrays: Mapping[str, Any]) -> tuple[list[str], list[Block]]:
    check_limit(path, sum(math.prod(array.shape[2:]) for array in arrays.values()), MOST_COLUMNS, "parameters")
    names: list[str] = []
    blocks = []
    for name, array in arrays.items():
        elements = element_names(name, array.shape[2:])
        blocks.append(Block(array, range(len(names), len(names) + len(elements))))
        names += elements
    if not names:
        raise fault(path, "it holds no parameters.")
    return names, blocks


def _are_names(array: Any, count: int) -> bool:
    return array.dtype.kind in "US" and array.shape == (count,)


class _StoredArray:
    """Read a few rows at a time. A memory map would count against us, and crash if the file were cut."""

    def __init__(self, path: Path, file: IO[bytes], size: int) -> None:
        is_first_version = npy_format.read_magic(file) == (1, 0)
        read_header = npy_format.read_array_header_1_0 if is_first_version else npy_format.read_array_header_2_0
        self.shape, self._is_column_major, self.dtype = read_header(file)
        self._path, self._file, self._start = path, file, file.tell()
        self._whole: NDArray[Any] | None = None
        if self.dtype.hasobject:
            raise fault(path, "it holds pickled Python objects, which can run code, so it is not opened.")
        if size < self._start + math.prod(self.shape) * self.dtype.itemsize:
            raise fault(
                path, f"the file is cut short: it is too small for an array of shape {self.shape}.", kind=Damaged
            )

    def reshape(self, shape: tuple[int, ...]) -> _StoredArray:
        """In place, and only to add axes of length 1."""
        self.shape = shape
        return self

    def __getitem__(self, key: Any) -> NDArray[Any]:
        if self._is_column_major or not isinstance(key, tuple):
            return self._read_whole()[key]
        (chains, rows), (_, draws, *rest) = key, self.shape
        width, count = math.prod(rest), rows.stop - rows.start
        parts = [
            self._read((chain * draws + rows.start) * width, count * width)
            for chain in range(chains.start, chains.stop)
        ]
        return np.reshape(parts, (len(parts), count, *rest))

    def _read_whole(self) -> NDArray[Any]:
        if self._whole is None:
            count = math.prod(self.shape)
            advice = "Save it in row-major order, with numpy.ascontiguousarray."
            memory.require(count * self.dtype.itemsize, printable(f"Reading {self._path}"), advice)
            self._whole = self._read(0, count).reshape(self.shape, order="F")
        return self._whole

    def _read(self, first: int, count: int) -> NDArray[Any]:
        self._file.seek(self._start + first * self.dtype.itemsize)
        return np.frombuffer(self._file.read(count * self.dtype.itemsize), self.dtype, count)
