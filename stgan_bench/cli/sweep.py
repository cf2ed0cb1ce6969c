"""A sweep: check every job, run those that are left, and end with the leaderboard."""

import json
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import batched, zip_longest
from multiprocessing.pool import ThreadPool
from pathlib import Path

from hydra.plugins.launcher import Launcher

from stgan_bench import events
from stgan_bench.cli import display, job_table
from stgan_bench.cli.arguments import as_typed
from stgan_bench.cli.commands.leaderboard import show_tables
from stgan_bench.cli.extras import extras
from stgan_bench.cli.pool import Job, Pool
from stgan_bench.cli.slots import slots_for
from stgan_bench.config import compose
from stgan_bench.config.tasks import Misfit
from stgan_bench.contracts import Dataset
from stgan_bench.errors import Damaged, UserError, describe
from stgan_bench.leaderboard import formats
from stgan_bench.leaderboard.build import Leaderboard
from stgan_bench.leaderboard.store import Found
from stgan_bench.records.record import Record
from stgan_bench.runner.config import RunConfig, check
from stgan_bench.runner.folder import RunFolder
from stgan_bench.runner.machine import environment
from stgan_bench.runner.parts import load_data
from stgan_bench.runner.run import Run, mark_used
from stgan_bench.runner.scored import FOLDERS
from stgan_bench.runner.tracking import OF_ONE_PROCESS, log_table

CLUSTER_JOBS = 64  # submitted at once, unless sweep.slots says otherwise


@dataclass
class Planned:
    job: Job
    overrides: Sequence[str]
    record: Record  # as it would begin

    @property
    def folder(self) -> RunFolder:
        return RunFolder(self.job.log.parent)

    def status(self) -> str | None:
        with suppress(Damaged, OSError):
            return Record.read(self.folder.result).status
        return None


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

    for planned in plans:
        if planned.job.state != "queued":
            _reuse(planned)
    with job_table.watching(jobs) as changed, environment(dict.fromkeys(OF_ONE_PROCESS)):
        if cluster:
            display.say(f"{len(jobs)} jobs, {len(left)} to submit. If this command stops, submitted jobs go on.")
            # A cluster takes each job alone, since waiting on a whole array ends at its first dead job. Other
            # launchers may run jobs in this process, where Hydra has one current job: they get one batch.
            singly = "submitit" in type(cluster).__module__
            batches = batched(enumerate(left), 1 if singly else max(len(left), 1), strict=False)
            with ThreadPool(config.sweep.slots or CLUSTER_JOBS) as threads:
                for ended in (threads.imap_unordered if singly else map)(partial(_submit, cluster), batches):
                    for job in ended:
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
            config = check(RunConfig, compose.run_values(as_typed(sweep[index])))
        except Misfit as misfit:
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
        plans.setdefault(run.folder.path, Planned(job, sweep[index], record))
    if not plans:
        raise misfits[0] if misfits else UserError("The sweep has no jobs.")
    if misfits:
        pairs = dict.fromkeys(misfit.pair for misfit in misfits)
        display.say(f"Skipped, as they do not fit: {', '.join(pairs)}.", "dim")
    return list(plans.values())


def _reuse(planned: Planned) -> None:
    with planned.folder.locked():
        mark_used(planned.folder, Record.read(planned.folder.result), planned.job.config)


def _submit(cluster: Launcher, batch: Sequence[tuple[int, Planned]]) -> list[Job]:
    """A job is done if the record in its folder says so, whatever the launcher says."""
    plans, lost = [planned for _, planned in batch], "The launcher did not run it."
    for planned in plans:
        planned.job.state = "running"
    try:
        results = list(cluster.launch([planned.overrides for planned in plans], initial_job_idx=batch[0][0]))
    except Exception as error:
        results, lost = [], describe(error)
    for planned, result in zip_longest(plans, results):
        job = planned.job
        job.line = lost
        try:
            job.log = result.return_value / job.log.name if result else job.log  # that raises the job's error
        except Exception as error:
            job.line = describe(error)
        job.state = "done" if planned.status() == "done" else "failed"
        _record_death(planned)
    return [planned.job for planned in plans]


def _record_death(planned: Planned) -> None:
    """A job that raised has recorded why. One that was killed could not."""
    if planned.job.state == "failed":
        with suppress(Damaged, OSError), planned.folder.locked(wait=False):
            record = planned.folder.read_record() or planned.record
            if record.status in ("running", "interrupted") and record.config_id == planned.folder.path.parent.name:
                record.status, record.error = "failed", FOLDERS.sub("", planned.job.line)
                record.write(planned.folder.result)


def _show_leaderboard(output_dir: Path, plans: Sequence[Planned]) -> None:
    found = Found.in_(output_dir)
    leaderboard, folder = Leaderboard(found.records), output_dir / "leaderboards" / "local"
    leaderboard.write(folder, extras=extras(found, folder))
    swept = {(planned.record.data_hash, planned.record.preset) for planned in plans}
    rows = [row for row in leaderboard.rows if (row.first.data_hash, row.first.preset) in swept]
    boards = [(table, table.board) for table in leaderboard.layouts if table.board]
    touched = [(table, board) for table, board in boards if set(board.rows) & set(rows)]
    own_preset = [table for table, board in touched if board.preset in {preset for _, preset in swept}]
    show_tables(own_preset or [table for table, _ in touched], folder)
    display.show_damage(found.damaged)
    with display.showing_progress():
        log_table(plans[0].job.config.wandb, output_dir / "sweeps", formats.COLUMNS, list(leaderboard.long_form(rows)))
