"""A sweep: check every job, run those that are left, and end with the leaderboard."""

import json
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from pathlib import Path

import filelock
from hydra.plugins.launcher import Launcher

from stgan_bench import events
from stgan_bench.cli import compose, display, job_table
from stgan_bench.cli.commands.leaderboard import show_tables
from stgan_bench.cli.pool import Job, Pool
from stgan_bench.cli.slots import slots_for
from stgan_bench.contracts import Dataset
from stgan_bench.errors import UserError, describe
from stgan_bench.leaderboard import formats
from stgan_bench.leaderboard.build import Leaderboard
from stgan_bench.leaderboard.store import read_records
from stgan_bench.record import Record
from stgan_bench.runner.config import RunConfig, check
from stgan_bench.runner.folder import RunFolder
from stgan_bench.runner.run import Run, load_data
from stgan_bench.runner.tracking import log_table

CLUSTER_JOBS = 64  # submitted at once, unless sweep.slots says otherwise


@dataclass
class Planned:
    job: Job
    overrides: Sequence[str]
    folder: RunFolder
    record: Record  # as it would begin


def run_sweep(sweep: Sequence[Sequence[str]], cluster: Launcher | None) -> None:
    with display.showing_progress():
        plans = plan(sweep, on_cluster=cluster is not None)
    jobs, config = [planned.job for planned in plans], plans[0].job.config
    left = [planned for planned in plans if planned.job.state == "queued"]
    if config.sweep.dry_run:
        for planned in plans:
            display.say(f"{planned.job.state:<8}{planned.job.label}  {display.near(planned.folder.path)}")
        display.say(f"Dry run of {len(jobs)} jobs: {job_table.tally(jobs)}.")
        return

    with job_table.watching(jobs) as changed:
        if cluster:
            display.say(f"{len(jobs)} jobs, {len(left)} to submit. If this command stops, submitted jobs go on.")
            with ThreadPool(config.sweep.slots or CLUSTER_JOBS) as threads:
                for job in threads.imap_unordered(lambda item: _submit(cluster, *item), enumerate(left)):
                    changed(job)
        else:
            pool = Pool(slots_for(max((job.config for job in jobs), key=lambda c: c.threads)), changed)
            display.say(f"{len(jobs)} jobs, {len(left)} left to run, {pool.size} at a time.")

            def work(planned: Planned) -> None:
                pool.run(planned.job)
                _record_death(planned)

            pool.each(work, left)

    for output_dir in dict.fromkeys(job.config.output_dir for job in jobs):
        _show_leaderboard(output_dir, plans)
    for planned in plans:
        if planned.job.state == "failed":
            display.say(
                f"Failed: {planned.job.label}. {planned.job.line} See {display.near(planned.folder.path)}", "red"
            )
    display.say(f"{len(jobs)} jobs: {job_table.tally(jobs)}.", "bold")
    if any(job.state != "done" for job in jobs):
        sys.exit(1)


def plan(sweep: Sequence[Sequence[str]], on_cluster: bool = False) -> list[Planned]:
    plans: dict[Path, Planned] = {}
    data: dict[str, Dataset] = {}
    misfits = []
    for index in events.counted("Checking jobs", len(sweep)):
        try:
            config = check(RunConfig, compose.run_values(sweep[index]))
        except compose.Misfit as misfit:
            misfits.append(misfit)
            continue
        if (key := json.dumps(config.data)) not in data:
            data[key] = load_data(config.data)
        # The machine that submits to a cluster need not have a GPU.
        run = Run(config.model_copy(update={"device": "cpu"}) if on_cluster else config, data[key])
        record = run.fresh_record()
        label = " ".join([f"{record.model} on {record.data}", *config.variant, config.preset, f"seed {config.seed}"])
        job = Job(label, config, run.folder.log)
        if stored := run.finished():
            job.state, job.line = "done" if stored.status == "done" else "failed", stored.error or ""
        plans.setdefault(run.folder.path, Planned(job, sweep[index], run.folder, record))
    if not plans:
        raise misfits[0] if misfits else UserError("The sweep has no jobs.")
    if misfits:
        pairs = dict.fromkeys(str(misfit).partition(",")[0].replace("does not fit", "with") for misfit in misfits)
        display.say(f"Skipped, as they do not fit: {', '.join(pairs)}.", "dim")
    return list(plans.values())


def _submit(cluster: Launcher, index: int, planned: Planned) -> Job:
    """One submission for each job: waiting on a whole array ends at its first dead job."""
    job = planned.job
    job.state = "running"
    try:
        cluster.launch([planned.overrides], initial_job_idx=index)[0].return_value  # noqa: B018 (it raises the job's error)
        job.state = "done"
    except Exception as error:
        job.state, job.line = "failed", describe(error)
    _record_death(planned)
    return job


def _record_death(planned: Planned) -> None:
    """A job that raised has recorded why. One that was killed could not."""
    if planned.job.state == "failed":
        with suppress(filelock.Timeout, OSError), planned.folder.locked(wait=False):
            record = planned.folder.read_record() or planned.record
            if record.status == "interrupted":
                record.status, record.error = "failed", planned.job.line
                record.write(planned.folder.result)


def _show_leaderboard(output_dir: Path, plans: Sequence[Planned]) -> None:
    leaderboard, folder = Leaderboard(read_records(output_dir)), output_dir / "leaderboards" / "local"
    leaderboard.write(folder)
    swept = {(planned.record.data_hash, planned.record.preset) for planned in plans}
    rows = [row for row in leaderboard.rows if (row.first.data_hash, row.first.preset) in swept]
    boards = [(table, table.board) for table in leaderboard.layouts if table.board]
    touched = [(table, board) for table, board in boards if set(board.rows) & set(rows)]
    own_preset = [table for table, board in touched if board.preset in {preset for _, preset in swept}]
    show_tables(own_preset or [table for table, _ in touched], folder)
    with display.showing_progress():
        log_table(plans[0].job.config.wandb, output_dir / "sweeps", formats.COLUMNS, list(formats.long_form(rows)))
