"""Is a run any good? The answer in words, from its record alone, for the report and the terminal alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from stgan_bench.io.text import number
from stgan_bench.records.record import Record

LEVEL = 0.02  # of a baseline's score: one seed cannot show a smaller difference


type Tone = Literal["good", "mixed", "bad"]


@dataclass(frozen=True)
class Verdict:
    tone: Tone
    headline: str
    reasons: list[str]
    baselines: list[str]  # the strongest first

    @classmethod
    def of(cls, record: Record) -> Verdict:
        reasons = [*record.flags.values(), *_against_real(record), *_against_baselines(record), *_weakest(record)]
        return cls(*_headline(record), [*reasons, *record.remarks], list(_gains(record)))


def _headline(record: Record) -> tuple[Tone, str]:
    tone, standing = _standing(record)
    if not record.flags:
        return tone, standing
    flagged = f"It is flagged {_joined([f'“{flag}”' for flag in record.flags])}"
    return "bad", f"{flagged}. {standing}" if tone == "bad" else f"{flagged}, so its scores may mislead."


def _standing(record: Record) -> tuple[Tone, str]:
    if record.rank_by not in record.scores:
        why = f"It has no {record.rank_by} score" if record.split["test"] else "Nothing was held out"
        return "mixed", f"{why}, so the run is not ranked."
    if not (gains := _gains(record)):
        return "mixed", "No baseline was scored beside it. Train one, and compare the two."
    best, gain = next(iter(gains.items()))
    if abs(gain) <= LEVEL * abs(record.baselines[best][record.rank_by]):
        return "mixed", f"It is level with the baseline {best}."
    if gain < 0:
        return "bad", f"It loses to the baseline {best}."
    return "good", f"It beats the baseline{'s' * (len(gains) > 1)} {_joined([*gains])}."


def _gains(record: Record) -> dict[str, float]:
    """By how much it is better than each baseline, the strongest first."""
    name = record.rank_by
    if name not in record.scores:
        return {}
    sign = record.metrics[name].sign
    gains = {model: sign * (of[name] - record.scores[name]) for model, of in record.baselines.items() if name in of}
    return dict(sorted(gains.items(), key=lambda pair: pair[1]))


def _against_real(record: Record) -> Iterator[str]:
    if (name := record.rank_by) in record.scores:
        real = f", and real data scores {number(record.real[name])}" if name in record.real else ""
        yield f"Its {name} is {number(record.scores[name])} ({record.metrics[name].better} is better){real}."


def _against_baselines(record: Record) -> Iterator[str]:
    if gains := _gains(record):
        scores = [f"{model} scores {number(record.baselines[model][record.rank_by])}" for model in gains]
        yield f"Of the baselines, {_joined(scores)}."


def _weakest(record: Record) -> Iterator[str]:
    for kind, names in record.weakest.items():
        yield f"Its weakest {kind}{'s are' if len(names) > 1 else ' is'} {_joined([f'“{name}”' for name in names])}."


def _joined(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
