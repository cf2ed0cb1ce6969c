"""One process at a time works on a run. The system lets go of the lock when that process dies."""

from pathlib import Path

import filelock


def lock_of(folder: Path) -> filelock.BaseFileLock:
    """It lies beside the folder, so that a copy of the folder does not carry it."""
    folder = folder.resolve()
    return filelock.FileLock(folder.with_name(f".{folder.name}.lock"))


def is_held(folder: Path) -> bool:
    lock = lock_of(folder)
    if not Path(lock.lock_file).exists():
        return False
    try:
        with lock.acquire(blocking=False):
            return False
    except OSError:  # it is taken, or it is another user's and cannot be tried
        return True
