"""Every series score. The sound ones face held-out windows; the published ones face the training windows."""

from functools import partial

from stgan_bench.contracts import Metric
from stgan_bench.tasks.series.metrics import (
    classes,
    context_fid,
    days,
    detection,
    distances,
    forecast,
    judges,
    long,
    neighbours,
    signals,
    statistics,
    table,
)

# Real data's value comes from windows other than those that the metric faces.
_sound = partial(Metric, real="train")
_published = partial(Metric, held_out=False, real="test")
_whole = partial(Metric, held_out=False)

# fmt: off
METRICS = (
    _sound("distance", distances.distances, "lower",
           "The mean of the four distances, each as a ratio to real data's. Near 1 is as close as real data gets."),
    _sound("value_distance", distances.distances, "lower",
           "Wasserstein distance between each feature's values, in standard deviations."),
    _sound("increment_distance", distances.distances, "lower",
           "Wasserstein distance between each feature's changes from step to step, in mean step sizes."),
    _sound("spectrum_distance", distances.distances, "lower",
           "Mean log ratio of the amplitude spectra. It sees noise and over-smoothing."),
    _sound("correlation_distance", distances.distances, "lower",
           "RMS gap between the cross-correlations of values and of changes, at lags 0 to 3."),
    Metric("detection", detection.detection, "lower", real="validation", version=2, reading=
           "Accuracy minus 0.5 of boosted trees on unseen stretches of time. 0.5 means always told apart."),
    _sound("tstr_accuracy", detection.label_accuracy, "higher",
           "For data with labels: accuracy on real windows of a classifier trained on samples."),
    _sound("forecast", forecast.forecast, "lower",
           "Error on real data of a forecaster trained on samples, as a ratio to one trained on real data."),
    _sound("forecast_last_step", forecast.forecast, None,
           "The same ratio for repeating the last step. Samples that score above this teach nothing."),
    _sound("coverage", neighbours.coverage_and_precision, "higher",
           "The share of held-out windows with a sample nearby. It falls when modes are missing."),
    _sound("precision", neighbours.coverage_and_precision, "higher",
           "The share of samples that lie near a held-out window."),
    _sound("lost_columns", distances.lost_columns, "lower", held_out=False, reading=
           "How many features vary in the data, but in the samples are constant or wholly at an end of its range."),
    Metric("membership", neighbours.membership, "lower", real="validation", reading=
           "How well nearness to a sample tells training windows from held-out ones, as an AUC. 0.5 is chance."),
    _sound("category_shares", table.categories, "lower",
           "The share of rows that would have to change category for the shares to match."),
    _sound("category_transitions", table.categories, "lower", "The same for pairs of consecutive rows."),
    _sound("category_relation", table.categories, "lower",
           "RMS gap in how far each category moves the numbers' means, in standard deviations."),
    _sound("missing_share", table.missing, None, "The share of values that are missing.", held_out=False),
    _sound("missing_run", table.missing, None, "The mean length of a run of missing values.", held_out=False),
    _sound("length_distance", table.lengths, "lower",
           "Wasserstein distance between the sequences' lengths, as a share of their mean."),
    _sound("broken_rules", table.broken_rules, "lower", "The share of rows that break a rule.", held_out=False),
    _whole("daily_profile", long.profiles, "lower",
           "RMS gap from the whole real series in the mean at each time of day, in the worst column's deviations."),
    _whole("weekly_profile", long.profiles, "lower", "The same for the mean on each weekday."),
    _whole("long_autocorrelation", long.long_series, "lower",
           "RMS gap from the whole real series in the autocorrelation out to a week, in the worst column."),
    _whole("daily_spread", long.long_series, "lower",
           "Mean log ratio of the spread of daily means to that of the whole real series."),
    _whole("seam_jump", long.long_series, None, real="train", reading=
           "The size of a long series' steps across the seams between windows, as a ratio to its other steps."),
    _sound("band_power", signals.signals, "lower", "For signals: the mean gap in power over five bands, in decibels."),
    *(_sound(f"{band}_power", signals.signals, "lower", f"The gap in power from {low} to {high} Hz, in decibels.")
      for band, (low, high) in signals.BANDS.items()),
    _sound("sliced_wasserstein", signals.signals, "lower",
           "For signals: the mean Wasserstein distance between whole windows, along random directions."),
    _sound("rare_precision", classes.rare_classes, "higher",
           "Mean precision on the rare classes, of a classifier that is trained with their samples added."),
    _sound("rare_recall", classes.rare_classes, "higher", "That classifier's mean recall on the rare classes."),
    _sound("augmentation_gain", classes.augmentation, "higher",
           "What samples add to the balanced accuracy of a classifier that has ten labels of each class."),
    _sound("jitter_gain", classes.augmentation, None, "What noisy copies of the labelled windows add instead."),
    _sound("few_label_accuracy", classes.augmentation, None, "That classifier's balanced accuracy with neither."),
    _sound("daily_peak", days.peaks_and_totals, "lower",
           "For whole days: Wasserstein distance between their highest values, in the deviations of those."),
    _sound("daily_total", days.peaks_and_totals, "lower", "The same for their sums."),
    _sound("tstr_calendar", days.by_calendar, "lower",
           "Error on real days of a fit from date to day that is trained on samples, as a ratio to one on real days."),
    _sound("trts_calendar", days.by_calendar, None,
           "The reverse: the error on samples of the fit to real days. Below real data's, samples vary too little."),
    _sound("mean_profile", days.occupancy, "lower",
           "For head counts: RMS gap in the mean at each time of day, as a share of the real profile's range."),
    _sound("first_arrival", days.occupancy, "lower",
           "The share of days that would have to change for the hours of first arrival to match."),
    _sound("last_departure", days.occupancy, "lower", "The same for the hour of last departure."),
    _sound("occupied_duration", days.occupancy, "lower", "The same for the number of occupied hours."),
    _sound("transitions", days.occupancy, "lower", "The same for the number of changes between empty and occupied."),
    _published("copy_rate", neighbours.copy_rate, "lower",
               "The share of samples that are near-copies of one training window."),
    _published("discriminative", judges.discriminative, "lower",
               "TimeGAN's score: |accuracy − 0.5| of small GRUs against training windows. Copying scores 0."),
    _published("discriminative_gtgan", judges.discriminative_gtgan, "lower",
               ("The same with the weaker judge that GT-GAN's paper has for Energy: "
               "a third as wide as the data, 300 steps.")),
    _published("predictive", judges.predictive, "lower", real="train", reading=
               "TimeGAN's score: MAE of small GRUs, trained on samples, that predict the last feature."),
    _published("predictive_all", judges.trained_on_samples, "lower", real="train", reading=
               "GT-GAN's score for irregular data: the same, predicting every feature."),
    _sound("tstr", judges.trained_on_samples, "lower",
           "Train on synthetic, test on real: those all-feature GRUs' MAE on held-out windows."),
    _published("trts", judges.trained_on_real, None,
               "Train on real, test on synthetic: their MAE on samples. It cannot see mode collapse."),
    _published("context_fid", context_fid.context_fid, "lower", "Fréchet distance between TS2Vec embeddings."),
    _published("correlational", statistics.statistics, "lower",
               "Summed gap between the correlation matrices, divided by 10."),
    _published("mdd", statistics.statistics, "lower", "Mean gap between the histograms of each feature and step."),
    _published("acd", statistics.statistics, "lower", "Distance between the autocorrelation functions."),
    _published("skewness_difference", statistics.statistics, "lower", "Mean gap in skewness."),
    _published("kurtosis_difference", statistics.statistics, "lower", "Mean gap in excess kurtosis."),
    _published("mmd", statistics.statistics, "lower",
               "Unbiased squared maximum mean discrepancy, with a Gaussian kernel."),
)
# fmt: on
