"""A TPE search on the validation score. Its trials take no test score and leave no run record."""

import threading
from collections.abc import Mapping, Sequence
from typing import Any

import filelock
import optuna
import yaml
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution, IntDistribution
from optuna.storages.journal import JournalFileBackend, JournalFileOpenLock, JournalStorage
from optuna.trial import FrozenTrial, TrialState

from stgan_bench.cli import display
from stgan_bench.cli.pool import Job, Pool
from stgan_bench.cli.slots import slots_for
from stgan_bench.config import compose
from stgan_bench.config.overrides import typed
from stgan_bench.errors import UserError
from stgan_bench.io.atomic import write_text
from stgan_bench.io.digest import digest
from stgan_bench.runner.config import RunConfig, check
from stgan_bench.runner.run import Run


def _distribution(name: str, bounds: Any) -> BaseDistribution:
    try:
        if isinstance(bounds, list):
            return CategoricalDistribution(bounds)
        whole = isinstance(bounds["low"], int) and isinstance(bounds["high"], int)
        return (IntDistribution if whole else FloatDistribution)(**bounds)
    except (KeyError, TypeError, ValueError) as error:
        raise UserError(
            f"search.{name} must be a list of choices, or {{low: a, high: b, log: true}}: {error}"
        ) from error


def _takes(space: BaseDistribution, value: Any) -> bool:
    """Optuna tries a value outside the bounds, but not an unlisted choice, a null, or zero on a log scale."""
    try:
        space.to_internal_repr(value)
    except ValueError:
        return False
    return True


class Search:
    def __init__(self, overrides: Sequence[str], space: Mapping[str, Any], seeds: Sequence[int]) -> None:
        fixed = {setting.partition("=")[0] for setting in overrides}  # what the user sets is not searched
        self.space = {
            name: _distribution(name, bounds) for name, bounds in space.items() if f"model.{name}" not in fixed
        }
        self.overrides, self.seeds = overrides, seeds
        self.planning = threading.Lock()  # Hydra keeps global state
        self.base = Run(self._config({}))
        self.config = self.base.config
        if not self.base.data.split["validation"]:
            raise UserError("A search needs a validation split: leave data.holdout on.")
        self._config({name: self.config.model.get(name) for name in self.space})  # refuses a mistyped name
        identity = digest(self.base.identity.config_id, space, list(seeds))
        self.folder = (
            self.config.output_dir / "tuning" / self.config.data["_name_"] / self.config.model["_name_"] / identity
        )

    def _config(self, params: Mapping[str, Any], **fields: Any) -> RunConfig:
        chosen = [typed(f"model.{name}", value) for name, value in params.items()]
        values = compose.run_values([*self.overrides, *chosen], "tune")
        return check(RunConfig, {key: values[key] for key in RunConfig.model_fields if key in values} | fields)

    def run(self, trials: int) -> FrozenTrial:
        self.folder.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(self.folder / ".lock"):
            study = self._study()
            ended = len(study.get_trials(states=[TrialState.COMPLETE, TrialState.FAIL]))
            pool = Pool(slots_for(self.config), lambda job: None)
            display.say(f"{trials} trials, {max(trials - ended, 0)} left to run, {pool.size} at a time.")
            pool.each(lambda _: self._try(study, pool), range(trials - ended))
            if not study.get_trials(states=[TrialState.COMPLETE]):
                raise UserError(f"Every trial failed. Their logs are in {self.folder}")
            self._write_winner(study.best_trial)
            return study.best_trial

    def _study(self) -> optuna.Study:
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        journal = str(self.folder / "journal.log")
        study = optuna.create_study(
            study_name="search",
            storage=JournalStorage(JournalFileBackend(journal, JournalFileOpenLock(journal))),
            direction="minimize" if self.base.scorer.metrics[0].better == "lower" else "maximize",
            load_if_exists=True,
        )
        # With one fixed seed, a resumed study would repeat its first trials.
        study.sampler = optuna.samplers.TPESampler(seed=self.seeds[0] + len(study.trials))
        if not study.trials:  # the preset competes too, so that the winner is never worse than it
            preset = {name: self.config.model[name] for name in self.space}
            study.enqueue_trial({name: value for name, value in preset.items() if _takes(self.space[name], value)})
        for trial in study.get_trials(states=[TrialState.RUNNING]):  # cut short: their checkpoints are waiting
            study.tell(trial.number, state=TrialState.PRUNED)  # neither a result nor a failure
            study.enqueue_trial(trial.params)
        return study

    def _try(self, study: optuna.Study, pool: Pool) -> None:
        with self.planning:
            trial = study.ask(self.space)
        label = " ".join(
            f"{name}={value:.3g}" if isinstance(value, float) else f"{name}={value}"
            for name, value in trial.params.items()
        )
        scores = []
        for seed in self.seeds:
            with self.planning:
                config = self._config(trial.params, seed=seed, output_dir=self.folder)
            log = self.folder / "logs" / f"trial{trial.number}-seed{seed}.txt"
            job = Job(label, config, log, "validate", code=self.base.identity.code_files)
            pool.run(job)
            if job.state == "failed":
                study.tell(trial, state=TrialState.FAIL)
                display.say(f"Trial {trial.number} failed ({label}). {job.line}", "red")
            if job.state != "done":
                return
            scores.append(float(job.log.read_text(encoding="utf-8").rpartition("\nvalidation ")[2].split()[0]))
        study.tell(trial, sum(scores) / len(scores))
        display.say(f"Trial {trial.number}: {sum(scores) / len(scores):.4g} (best {study.best_value:.4g})  {label}")

    def _write_winner(self, best: FrozenTrial) -> None:
        config = self._config(best.params)
        choices = {"model": config.model["_name_"], "data": config.data["_name_"], "preset": config.preset}
        choices = {"task": config.data["_task_"]} | choices
        winner: dict[str, Any] = {"defaults": [{f"override /{group}": name} for group, name in choices.items()]}
        winner |= {"init": str(config.init)} if config.init else {}
        for setting in config.variant[: -1 if config.init else None]:
            group, name, *_ = setting.partition("=")[0].lstrip("+").split(".")
            winner.setdefault(group, {})[name] = getattr(config, group)[name]
        text = yaml.safe_dump(winner, sort_keys=False, allow_unicode=True)
        write_text(self.folder / "experiment" / "best.yaml", f"# @package _global_\n{text}")
