"""The command line as people type it, turned into what Hydra's parser takes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from stgan_bench.cli import catalogue
from stgan_bench.errors import UserError, unknown

# Their values are paths or free text: commas, brackets and quotes in them are not Hydra's syntax.
TEXT_KEYS = ("run", "out", "input", "samples", "name", "label", "against", "output_dir", "data.path")
FILTERS = ("model", "data", "metric", "metrics")  # of the leaderboard
VALUED_FLAGS = ("--cfg", "-c", "--package", "-p", "--config-name", "-cn", "--config-path", "-cp")
PLAIN_FLAGS = (
    *("--help", "-h", "--hydra-help", "--multirun", "-m", "--run", "-r", "--resolve", "--info", "-i"),
    *("--shell-completion", "-sc", "--config-dir", "-cd"),
)


def quoted(text: str) -> str:
    """As a Hydra value that stays this very text."""
    text = re.sub(r"(\\*)\$\{", lambda match: match[1] * 2 + r"\${", text)  # OmegaConf would interpolate it
    return "'" + re.sub(r"(\\*)('|$)", lambda match: match[1] * 2 + (match[2] and r"\'"), text) + "'"


@dataclass
class Arguments:
    flags: list[str] = field(default_factory=list)
    overrides: list[str] = field(default_factory=list)

    @classmethod
    def parse(cls, words: Sequence[str], groups: Sequence[str]) -> Arguments:
        """Flags may stand anywhere. `groups` are the config groups of this command."""
        parsed, remaining, settings, config_dir = cls(), list(words), [], None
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
            else:
                takes_next = flag in (*VALUED_FLAGS, "--info", "-i") and not value and remaining
                parsed.flags += [word, remaining.pop(0)] if takes_next and "=" not in remaining[0] else [word]
        catalogue.add_user_dir(config_dir)
        if folder := catalogue.user_dir():
            parsed.flags += ["--config-dir", str(folder)]
        if any(flag.partition("=")[0] in ("--cfg", "-c") for flag in parsed.flags):
            parsed.flags.append("--resolve")
        completing = {"-sc", "--shell-completion"} & set(parsed.flags)
        parsed.overrides = settings if completing else [override(setting, groups) for setting in settings]
        return parsed


def override(setting: str, groups: Sequence[str]) -> str:
    key, equals, value = setting.partition("=")
    if not equals and not key.startswith("~"):
        raise UserError(f"'{setting}' is not a setting. Settings are written key=value, as in model=timegan.")
    if key in TEXT_KEYS:
        in_quotes = len(value) > 1 and value[0] == value[-1] and value[0] in "'\""
        return f"{key}={quoted(value[1:-1] if in_quotes else value)}"
    if key in FILTERS and not groups:  # Hydra would take these for config groups
        return f"only.{key.rstrip('s')}=[{','.join(map(quoted, value.strip('[]').split(',')))}]"
    if key == "merge":
        folders = [value] if Path(value).expanduser().exists() else value.strip("[]").split(",")
        return f"merge=[{','.join(map(quoted, folders))}]"
    if key in groups and "(" not in value and value != "null":
        names, valid = [name.strip() for name in value.strip("[]").split(",")], catalogue.options(key)
        if key == "metrics" and not set(names) <= set(valid):
            return f"++metrics.only=[{','.join(names)}]"
        for name in names:
            if name not in valid:
                raise unknown(key, name, valid)
    return setting
