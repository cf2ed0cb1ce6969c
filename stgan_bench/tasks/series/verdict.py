"""What a series run's scores mean, in words."""

from collections.abc import Iterator

from stgan_bench.contracts import Scores, copying

TELLING = 0.7  # a `membership` above this is flagged


def flags(scores: Scores, real: Scores) -> dict[str, str]:
    flags = copying(scores, real, "training windows")
    if "coverage" in scores and scores["coverage"] < 0.7 * real["coverage"]:
        flags["collapsed"] = (
            f"It has collapsed, or misses the data: its samples come near {scores['coverage']:.0%} of the "
            f"held-out windows, where real ones reach {real['coverage']:.0%}."
        )
    if "precision" in scores and scores["precision"] < real["precision"] / 2:
        flags["imprecise"] = (
            f"Many samples are unlike the data: {scores['precision']:.0%} lie near a held-out window, where "
            f"{real['precision']:.0%} of real ones do."
        )
    if lost := scores.get("lost_columns"):
        flags["lost column"] = f"It has lost {lost:.0f} of the features: they are constant, or out of range."
    if scores.get("membership", 0) > TELLING:
        flags["memorises"] = (
            "It gives away what it was trained on: nearness to its samples tells a training sequence from a held-out "
            f"one in {scores['membership']:.0%} of all pairs, where chance is 50%."
        )
    return flags


def remarks(scores: Scores, real: Scores) -> Iterator[str]:
    """On the parts of a user's table that `distance` does not see."""

    def beside_real(name: str, form: str) -> str:
        return f"{scores[name]:{form}}" + (f" (real data: {real[name]:{form}})" if name in real else "")

    if "category_shares" in scores:
        yield f"The shares of its categories are off by {beside_real('category_shares', '.1%')}."
    if "missing_share" in scores:
        yield f"It leaves {beside_real('missing_share', '.1%')} of the values missing."
    if "length_distance" in scores:
        yield f"Its sequences' lengths are off by {beside_real('length_distance', '.1%')} of the mean."
    if "broken_rules" in scores:
        broken = f"{scores['broken_rules']:.2%} of its rows break a rule, and exports leave those sequences out."
        yield broken if scores["broken_rules"] else "Every rule holds in every row."
    if "daily_profile" in scores:
        yield f"Its daily profile is off by {scores['daily_profile']:.2f} deviations in the worst column."
    if "long_autocorrelation" in scores:
        yield (
            f"In one long series, its autocorrelation is off by {scores['long_autocorrelation']:.2f} in the worst "
            "column. Add length= to the sample command for such a series."
        )
