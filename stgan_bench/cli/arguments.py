"""The command line as people type it: flags anywhere, and settings as key=value."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from stgan_bench.config import catalogue
from stgan_bench.config.overrides import TEXT_KEYS, override
from stgan_bench.errors import UserError, unknown

VALUED_FLAGS = ("--cfg", "-c", "--package", "-p", "--config-name", "-cn", "--config-path", "-cp")
PLAIN_FLAGS = (
    *("--help", "-h", "--hydra-help", "--multirun", "-m", "--run", "-r", "--resolve", "--info", "-i"),
    *("--shell-completion", "-sc", "--config-dir", "-cd"),
)


@dataclass
class Arguments:
    flags: list[str] = field(default_factory=list)
    overrides: list[str] = field(default_factory=list)
    config_dirs: list[Path] = field(default_factory=list)

    @classmethod
    def parse(cls, words: Sequence[str], groups: Sequence[str]) -> Arguments:
        """Flags may stand anywhere. `groups` are the config groups of this command."""
        parsed, remaining, settings = cls(), list(words), []
        while remaining:
            word = remaining.pop(0)
            flag, _, value = word.partition("=")
            if not word.startswith("-"):
                settings.append(word)
            elif flag not in VALUED_FLAGS + PLAIN_FLAGS:
                if not word.lstrip("-") or flag.lstrip("-") not in (*groups, *TEXT_KEYS, "seed", "device", "n"):
                    raise unknown("flag", flag, [name for name in VALUED_FLAGS + PLAIN_FLAGS if name[1] == "-"])
                raise UserError(f"Settings are written without dashes: {flag.lstrip('-')}={value or '...'}")
            elif flag in ("--config-dir", "-cd"):
                config_dir = Path(value or (remaining.pop(0) if remaining else "")).expanduser()
                if not config_dir.is_dir():
                    raise UserError(f"--config-dir {config_dir} is not a folder.")
                parsed.config_dirs.append(config_dir)
            else:
                takes_next = flag in (*VALUED_FLAGS, "--info", "-i") and not value and remaining
                parsed.flags += [word, remaining.pop(0)] if takes_next and "=" not in remaining[0] else [word]
        if any(flag.partition("=")[0] in ("--cfg", "-c") for flag in parsed.flags):
            parsed.flags.append("--resolve")
        completing = {"-sc", "--shell-completion"} & set(parsed.flags)
        with catalogue.including(parsed.config_dirs):
            parsed.overrides = settings if completing else [override(setting, groups) for setting in settings]
        return parsed

    def for_hydra(self, command: str) -> list[str]:
        """Hydra composes once before it calls us, without a task and so without the `data.*` keys that one supplies.

        Unless it is only to print the settings, those pass unchecked, and `as_typed` takes that back.
        """
        from stgan_bench.config import compose

        if self.flags and not {"-m", "--multirun"} & set(self.flags):
            return compose.with_task(command, self.overrides, lenient=True)
        return ["++" * setting.startswith("data.") + setting for setting in self.overrides]


def as_typed(overrides: Sequence[str]) -> list[str]:
    return [setting[2:] if setting.startswith("++data.") else setting for setting in overrides]
