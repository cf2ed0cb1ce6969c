"""The entry point. Nothing heavy is imported until a command needs it: every Tab starts the program."""

import argparse
import importlib
import io
import os
import shlex
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

from stgan_bench.errors import DataUnavailable, UserError, describe, unknown

# A command has a module in `commands/` and a root file in `configs/`: (what it does, its config groups).
COMMANDS = {
    "train": ("Fit a model, then sample, score and report; -m sweeps", "model data task preset metrics experiment"),
    "eval": ("Score a run again, or score samples made elsewhere", "data task metrics"),
    "sample": ("Write synthetic data from a finished run", ""),
    "robustness": ("Measure how far small changes to a history move a run's forecasts", ""),
    "tune": ("Search a model's settings on the validation split", "model data task preset search"),
    "leaderboard": ("Build tables and a page from run records; check for regressions", ""),
    "compare": ("Say whether two models, variants or runs really differ", ""),
    "runs": ("List every run, with its status, progress, score and folder", ""),
    "list": ("Show the tasks, models and data sets, and what fits what", ""),
    "data": ("Download and describe a data set; export its splits", "data task"),
}
HELP = """\
stgan-bench: a benchmark for generative models of spatio-temporal data

usage: stgan-bench COMMAND [key=value ...]

{commands}

Try:             stgan-bench train model=timegan data=goog preset=quick
Settings:        stgan-bench COMMAND --help
Tab completion:  eval "$(stgan-bench -sc install=bash)"\
"""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Windows pipe has no arrows
    with reporting_errors(sys.argv[1:]):
        dispatch(sys.argv[1:])


def _terminate(*_: object) -> None:
    """As one Ctrl-C. It often comes twice, as to a process and then its group, and a second would not wait to save."""
    signal.signal(signal.SIGTERM, lambda *_: None)
    signal.raise_signal(signal.SIGINT)


@contextmanager
def reporting_errors(words: Sequence[str]) -> Iterator[None]:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell turns it off for background jobs
    signal.signal(signal.SIGTERM, _terminate)
    try:
        yield
    except KeyboardInterrupt:
        print("Interrupted. The same command resumes where it stopped.", file=sys.stderr)
        sys.exit(130)
    except BrokenPipeError:  # the reader, `head` say, has seen enough
        os._exit(141)
    except (UserError, OSError, MemoryError) as error:
        offer = _offline_offer(words) if isinstance(error, DataUnavailable) else ""
        print(f"Error: {describe(error)}{offer}", file=sys.stderr)
        sys.exit(2 if "leaderboard" in words[:1] else 1)  # there, 1 means a regression


def dispatch(words: list[str]) -> None:
    if words[:1] == ["-sc"]:
        words = _completion(words)
        if not words:
            return
    if not words or words[0] in ("-h", "--help", "help"):
        print(HELP.format(commands="\n".join(f"  {name:<13}{about}" for name, (about, _) in COMMANDS.items())))
        return
    if words[0] == "--version":
        from importlib.metadata import version

        print(version("stgan-bench"))
        return
    command, *rest = words
    if command not in COMMANDS:
        raise unknown("command", command, COMMANDS)

    import hydra

    from stgan_bench.cli.arguments import Arguments
    from stgan_bench.config import catalogue, compose
    from stgan_bench.config.overrides import search_path

    arguments = Arguments.parse(rest, COMMANDS[command][1].split())
    if {"-m", "--multirun"} & set(arguments.flags) and command != "train":
        raise UserError(f"Only train sweeps with -m; {command} does not.")
    os.environ["HYDRA_FULL_ERROR"] = "1"  # errors come back here, to be told in one line
    with catalogue.including(arguments.config_dirs), compose.explained(command, arguments.overrides), _lazy_help():
        completing = {"-sc", "--shell-completion"} & set(arguments.flags)
        settings = arguments.overrides if completing else [*arguments.for_hydra(command), *search_path()]
        sys.argv[1:] = [*settings, *arguments.flags]
        hydra.main(str(catalogue.CONFIGS), command, version_base="1.3")(_run_command)()


@contextmanager
def _lazy_help() -> Iterator[None]:
    """Hydra 1.3 gives a flag a help text that is no string, which the argparse of Python 3.14 alone refuses."""
    if sys.version_info >= (3, 15):
        yield
        return
    argparse.ArgumentParser._check_help = lambda parser, action: None  # type: ignore[attr-defined]
    try:
        yield
    finally:
        del argparse.ArgumentParser._check_help  # type: ignore[attr-defined]  # the inherited one shows again


def _run_command(config: object) -> object:
    """A job of another launcher starts here too, and returns its folder."""
    from hydra.core.hydra_config import HydraConfig
    from hydra.types import RunMode

    from stgan_bench.cli.arguments import as_typed
    from stgan_bench.config import catalogue

    hydra = HydraConfig.get()
    folders = [place.removeprefix("file://") for place in hydra.searchpath if place.startswith("file://")]
    command = importlib.import_module(f"stgan_bench.cli.commands.{hydra.job.config_name}")
    alone = hydra.mode == RunMode.RUN  # on a cluster, the sweep that submitted the job reports its error
    words = [str(hydra.job.config_name), *as_typed(hydra.overrides.task)]
    with catalogue.including(folders), reporting_errors(words) if alone else nullcontext():
        return command.run(words[1:])


def _completion(words: list[str]) -> list[str]:
    """The shell's hook calls `stgan-bench -sc query=bash`, with the line so far in COMP_LINE."""
    if not words[-1].startswith("query="):
        return ["train", *words]
    program, _, line = os.environ.get("COMP_LINE", "").partition(" ")
    command, space, rest = line.lstrip().partition(" ")
    if not space or command not in COMMANDS:
        print(*(name for name in COMMANDS if name.startswith(command)))
        return []
    os.environ["COMP_LINE"] = f"{program} {rest}"
    return [command, *words]


def _offline_offer(words: Sequence[str]) -> str:
    from stgan_bench.config import catalogue

    chosen = next((word[5:] for word in words if word.startswith("data=")), "").split(",")[0]
    if chosen not in catalogue.options("data"):
        return ""
    offline = catalogue.entry("task", catalogue.entry("data", chosen)["_tasks_"][0])["_offline_"]
    same = [
        f"data={offline}" if word.startswith("data=") else word for word in words if not word.startswith("data.file")
    ]
    return f"\nThis needs no download: stgan-bench {shlex.join(same)}"
