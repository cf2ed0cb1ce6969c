"""A stationary Gaussian process of any length: each feature has its own spectrum, and in each octave the features are
correlated as in the data. It is fitted to rows on a line of steps that has holes."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

CIRCLE = 16  # memories, at least, in the circle on which it is drawn
FITTING_STEPS, LONGEST_HISTORY = 200, 1024


def variogram(line: Tensor, lags: int) -> Tensor:
    """Half the mean squared difference at each lag from 0, over the pairs without NaN. NaN where there are none."""
    size = 2 ** (len(line) + lags).bit_length()
    seen, x, squares = (torch.fft.rfft(part, size) for part in ((~line.isnan()).double(), *_powers(line)))
    pairs, total = (
        torch.fft.irfft(s, size)[:lags] for s in (seen.abs() ** 2, (squares * seen.conj()).real - x.abs() ** 2)
    )
    return torch.where(pairs > 0.5, total / pairs, torch.nan)


def _powers(line: Tensor) -> tuple[Tensor, Tensor]:
    x = (line.double() - line.double().nanmean()).nan_to_num()
    return x, x * x


class Stationary(nn.Module):
    spectrum: Tensor  # (D, memory + 1)
    mixing: Tensor  # (octaves, D, D): roots of the correlations, the fastest octave first

    def __init__(self, memory: int, features: int) -> None:
        super().__init__()
        self.memory = memory
        self.register_buffer("spectrum", torch.zeros(features, memory + 1, dtype=torch.float64))
        self.register_buffer("mixing", torch.zeros(memory.bit_length(), features, features))

    def fit(self, line: Tensor) -> None:
        """(steps, D), centred."""
        variance = line.double().square().nanmean(0)[:, None]
        measured = torch.stack([variogram(column, self.memory + 1) for column in line.T])
        # Past half the memory, the correlation fades out.
        fade = (2 - torch.linspace(0, 2, self.memory + 1, device=line.device)).clamp(max=1).mul(torch.pi / 2).sin() ** 2
        self.spectrum.copy_(_spectrum(variance, variance - fade * (variance - measured).nan_to_num()))
        for octave, mixing in enumerate(self.mixing, 1):  # Haar's details, and at last what is left
            pairs = F.pad(line, (0, 0, 0, len(line) % 2), value=torch.nan).unflatten(0, (-1, 2))
            part = (line if octave == len(self.mixing) else pairs[:, 0] - pairs[:, 1]).nan_to_num().double()
            part = part / part.norm(dim=0).clamp_min(1e-9)
            variances, axes = torch.linalg.eigh((part.T @ part).fill_diagonal_(1))
            mixing.copy_(axes * variances.clamp_min(0).sqrt() @ axes.T)
            line = pairs.nanmean(1)

    def draw(self, n: int, steps: int) -> Tensor:
        """(n, steps, D). Its mean around the circle is zero, so that a long series keeps the data's level."""
        size = max(steps + self.memory, CIRCLE * self.memory)
        noise = torch.fft.rfft(torch.randn(n, size, len(self.spectrum), device=self.mixing.device), dim=1)
        edges = [size // 2 + 1, *(size // 2 ** (octave + 2) + 1 for octave in range(len(self.mixing) - 1)), 0]
        for mixing, high, low in zip(self.mixing, edges, edges[1:], strict=False):
            noise[:, low:high] = noise[:, low:high] @ mixing.to(noise.dtype)
        noise[:, 0] = 0
        power = F.interpolate(self.spectrum[None], noise.shape[1], mode="linear", align_corners=True)[0]
        return torch.fft.irfft(noise * power.sqrt().T.float(), size, dim=1)[:, :steps]

    def carried_on(self, history: Tensor, steps: int) -> Tensor:
        """The mean of the next steps, given these, (n, H, D). Each feature goes by its own past."""
        history = history[:, -min(self.memory, LONGEST_HISTORY) :].double()
        past, ahead = history.shape[1], min(steps, self.memory)
        covariances = F.pad(torch.fft.irfft(self.spectrum)[:, : self.memory], (0, past))
        lags = (
            torch.arange(past + ahead, device=history.device)[:, None] - torch.arange(past).to(history.device)
        ).abs()
        means = []
        for covariance, values in zip(covariances, history.unbind(2), strict=True):
            among = covariance[lags[:past]] + (1e-6 * covariance[0] + 1e-12) * torch.eye(past).to(covariance)
            means.append((covariance[lags[past:]] @ torch.linalg.solve(among, values.T)).T)
        return F.pad(torch.stack(means, 2).float(), (0, 0, 0, steps - ahead))


def _spectrum(variance: Tensor, variogram: Tensor) -> Tensor:
    """The non-negative one that fits the variogram, by multiplicative updates.

    A plain transform would bury a slow feature's tiny steps under the sampling noise of the long lags.
    """

    def transform(half: Tensor) -> Tensor:
        return torch.fft.irfft(half)[:, : half.shape[1]]

    def against_lags(values: Tensor) -> Tensor:
        """Σ values(k)·(1 − cos ωk) at each ω."""
        cosines = transform(values)
        return (cosines[:, :1] - cosines).clamp_min(0) + 1e-30

    lags = variogram.shape[1]
    spectrum = 2 * (lags - 1) * transform(variance - variogram)
    spectrum = spectrum.clamp_min(0) + 0.05 * variogram[:, 1:2] + 1e-12
    weights = torch.arange(lags).to(variogram).clamp_min(1) ** -0.5
    for _ in range(FITTING_STEPS):
        fitted = against_lags(spectrum) + 1e-12
        spectrum = spectrum * against_lags(weights * variogram / fitted**2) / against_lags(weights / fitted)
    return spectrum
