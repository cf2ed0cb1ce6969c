"""Jobs as processes of their own, so that whatever happens to one costs only that one."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Queue
from typing import Literal

from stgan_bench.runner.config import RunConfig

type Slot = dict[str, str]  # the environment that one job at a time gets
WORKER = [sys.executable, "-m", "stgan_bench.cli.worker"]
FOLDER, INTERRUPTED = "Folder: ", 130  # a line that a job prints, and an exit code
GRACE_SECONDS = 30  # for a job to reach the end of its iteration and save


@dataclass
class Job:
    label: str
    config: RunConfig
    log: Path
    goal: Literal["execute", "validate"] = "execute"
    state: Literal["queued", "running", "done", "failed", "stopped"] = "queued"
    line: str = ""  # the last that it printed, or the cause of its death
    code: dict[str, str] | None = None  # if given, it refuses to train under any other

    def hear(self, line: str) -> None:
        """An edit since the sweep was planned gives the job another folder, which it names before it trains."""
        if line.startswith(FOLDER):
            if self.goal == "execute":
                self.log = Path(json.loads(line.removeprefix(FOLDER))) / self.log.name
            return
        self.line = line.strip() or self.line
        with suppress(OSError):
            self.log.parent.mkdir(parents=True, exist_ok=True)
            with self.log.open("a", encoding="utf-8") as log:
                log.write(line)


class Pool:
    def __init__(self, slots: Sequence[Slot], on_change: Callable[[Job], None]) -> None:
        self.size, self.on_change = len(slots), on_change
        self.free: Queue[Slot] = Queue()
        for slot in slots:
            self.free.put(slot)
        self.running: set[subprocess.Popen[str]] = set()
        self.stopping, self.lock = False, threading.Lock()

    def each[T](self, work: Callable[[T], None], items: Iterable[T]) -> None:
        """`work(item)` for all, as many at once as there are slots. However it ends, no process is left."""
        with ThreadPoolExecutor(self.size) as threads:
            try:
                for future in [threads.submit(work, item) for item in items]:
                    future.result()
            finally:
                self.stopping = True
                threads.shutdown(wait=False, cancel_futures=True)
                self._stop()

    def run(self, job: Job) -> None:
        """Waits for a slot, and then for the job to end."""
        slot = self.free.get()
        try:
            with self.lock:
                if self.stopping:
                    return
                process = self._start(job, slot)
            job.state = "running"
            self.on_change(job)
            with suppress(BrokenPipeError), process:  # it may have died before it read its config
                for line in process.stdout or ():
                    job.hear(line)
                process.wait()
            self.running.discard(process)
        finally:
            self.free.put(slot)
        stopped = self.stopping or process.returncode == INTERRUPTED
        job.state = "done" if process.returncode == 0 else "stopped" if stopped else "failed"
        if process.returncode < 0:
            cause = signal.Signals(-process.returncode).name
            job.line = f"Killed by {cause}" + (": out of memory, or by hand." if cause == "SIGKILL" else ".")
        self.on_change(job)

    def _start(self, job: Job, slot: Slot) -> subprocess.Popen[str]:
        # In a group of its own, a job hears of Ctrl-C only once: from here, when its input closes.
        process = subprocess.Popen(
            [*WORKER, job.goal],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8", "TTY_COMPATIBLE": "0"} | slot,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.running.add(process)
        device = job.config.device.partition(":")[0]  # its slot's GPU is the only one that it sees
        with suppress(OSError):
            config = job.config.model_dump(mode="json") | {"device": device}
            print(json.dumps({"config": config, "code": job.code}), file=process.stdin, flush=True)
        return process

    def _stop(self) -> None:
        with self.lock:
            processes = list(self.running)
        try:
            for process in processes:
                with suppress(OSError):
                    assert process.stdin
                    process.stdin.close()
            deadline = time.monotonic() + GRACE_SECONDS
            while time.monotonic() < deadline and any(process.poll() is None for process in processes):
                time.sleep(0.05)
        finally:  # also on a second Ctrl-C
            for process in processes:
                process.kill()
