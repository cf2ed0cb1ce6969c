"""Hydra takes a sweeper only from this namespace, and imports it in every Hydra program: keep it light."""

from hydra._internal.core_plugins.basic_sweeper import BasicSweeper
from hydra.core.override_parser.overrides_parser import OverridesParser


class SlotSweeper(BasicSweeper):
    """Expands a sweep as Hydra does, and leaves checking and running it to `stgan_bench.cli.sweep`."""

    def sweep(self, arguments: list[str]) -> None:
        from stgan_bench.cli.sweep import run_sweep

        assert self.hydra_context
        assert self.config
        parser = OverridesParser.create(config_loader=self.hydra_context.config_loader)
        [jobs] = self.split_arguments(parser.parse_overrides([*self._parse_config(), *arguments]), None)
        local = self.config.hydra.runtime.choices["hydra/launcher"] == "basic"
        run_sweep(jobs, None if local else self.launcher)
