"""One job of a sweep or a search. Its config is a line of JSON on standard input, and it stops when that closes."""

import _thread
import json
import os
import sys
import threading

from stgan_bench.cli import catalogue, display
from stgan_bench.cli.main import reporting_errors
from stgan_bench.runner.config import RunConfig, check


def _stop_with_the_sweep() -> None:
    os.read(sys.stdin.fileno(), 1)
    _thread.interrupt_main()


def work(goal: str) -> None:
    config = check(RunConfig, json.loads(sys.stdin.readline()))
    catalogue.add_user_dir(None)

    from stgan_bench.runner.run import Run

    threading.Thread(target=_stop_with_the_sweep, daemon=True).start()
    with display.showing_progress():
        run = Run(config)
        display.say(f"Process {os.getpid()}, on {run.device}, GPU {os.environ['CUDA_VISIBLE_DEVICES'] or 'none'}")
        if goal == "validate":
            display.say(f"validation {run.validate_only()!r}")
        else:
            display.show_result(run.execute(), run.folder.path)


if __name__ == "__main__":
    with reporting_errors([]):
        work(sys.argv[1])
