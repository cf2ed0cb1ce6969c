"""One job of a sweep or a search. Its config is a line of JSON on standard input, and it stops when that closes."""

import json
import os
import signal
import sys
import threading
import time
from contextlib import suppress

from stgan_bench.cli import display
from stgan_bench.cli.main import reporting_errors
from stgan_bench.cli.pool import FOLDER
from stgan_bench.config import catalogue
from stgan_bench.errors import UserError
from stgan_bench.runner.config import RunConfig, check


def _stop_with_the_sweep() -> None:
    """It looks now and then. On Windows, a thread that waited on standard input would hang the loading of a library."""
    os.set_blocking(sys.stdin.fileno(), False)
    while True:
        with suppress(BlockingIOError):
            os.read(sys.stdin.fileno(), 1)
            break
        time.sleep(0.05)
    signal.raise_signal(signal.SIGTERM)


def work(goal: str) -> None:
    job = json.loads(sys.stdin.readline())
    config = check(RunConfig, job["config"])

    from stgan_bench.runner.run import Run

    threading.Thread(target=_stop_with_the_sweep, daemon=True).start()
    with catalogue.including(config.config_dirs), display.showing_progress():
        run = Run(config)
        if job["code"] not in (None, run.identity.code_files):
            raise UserError("The code was edited after this search began. The same command starts a new one.")
        print(FOLDER + json.dumps(str(run.folder.path)))
        display.say(f"Process {os.getpid()}, on {run.device}, GPU {os.environ['CUDA_VISIBLE_DEVICES'] or 'none'}")
        if goal == "validate":
            display.say(f"validation {run.validate_only()!r}")
        else:
            display.show_result(run.execute(), run.folder.path)


if __name__ == "__main__":
    with reporting_errors([]):
        work(sys.argv[1])
