"""Hydra takes a sweeper only from this namespace, and imports it in every Hydra program: keep it light."""

from hydra._internal.core_plugins.basic_sweeper import BasicSweeper
from hydra.core.override_parser.overrides_parser import OverridesParser


class SlotSweeper(BasicSweeper):
    """Expands a sweep as Hydra does, and leaves checking and running it to `stgan_bench.cli.sweep`."""

    def __init__(self, params: dict[str, str] | None, grids: list[dict[str, str]] | None) -> None:
        """Each of `grids` adds its settings to `params`; the sweep is their union."""
        super().__init__(None, params)
        self.grids = grids or [{}]

    def sweep(self, arguments: list[str]) -> None:
        from stgan_bench.cli.sweep import run_sweep

        assert self.hydra_context
        assert self.config
        parser, jobs = OverridesParser.create(config_loader=self.hydra_context.config_loader), []
        for grid in self.grids:
            settings = [f"{key}={value}" for key, value in {**self.params, **grid}.items()]
            jobs += self.split_arguments(parser.parse_overrides([*settings, *arguments]), None)[0]
        local = self.config.hydra.runtime.choices["hydra/launcher"] == "basic"
        run_sweep(jobs, None if local else self.launcher)
