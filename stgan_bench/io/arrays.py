"""Users' .npy and .npz files. Nothing is unpickled."""

import zipfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from stgan_bench.errors import UserError

MAX_VALUES = 60_000_000


def is_array_file(path: Path) -> bool:
    return path.suffix.lower() in (".npy", ".npz")


def read_array(path: Path, key: str = "samples", limit: int = MAX_VALUES) -> NDArray:
    """float64. From an .npz file, its only array, or else the one named `key`."""
    path = path.expanduser()
    if not path.is_file():
        raise UserError(f"There is no file {path}")
    try:
        array = np.load(path, mmap_mode="r")
        if isinstance(array, np.lib.npyio.NpzFile):
            with array as archive:
                if len(archive.files) != 1 and key not in archive.files:
                    raise UserError(f"{path.name} holds {archive.files}: expected one array, or one named '{key}'.")
                array = archive[key if key in archive.files else archive.files[0]]
    except (ValueError, EOFError, zipfile.BadZipFile) as error:
        raise UserError(f"{path.name} is not a whole NumPy file of plain numbers.") from error
    if array.dtype.kind not in "biuf":
        raise UserError(f"{path.name} holds values of type {array.dtype}: expected numbers.")
    if array.size > limit:
        raise UserError(f"{path.name} has more than the limit of {limit:,} values. Use a part of it.")
    return np.array(array, np.float64, copy=isinstance(array, np.memmap) or None)


def require_finite(array: NDArray, name: str) -> None:
    if (bad := ~np.isfinite(array)).any():
        first = tuple(map(int, np.unravel_index(bad.argmax(), bad.shape)))
        raise UserError(f"{name} has {bad.sum():,} missing or infinite values, the first at {first}: expected none.")


def read_counts(path: Path, key: str) -> NDArray:
    counts = read_array(path, key)
    require_finite(counts, path.name)
    if (counts < 0).any():
        raise UserError(f"{path.name} has negative values: expected counts or weights, not scaled data.")
    return counts
