"""Replay of a training step as a CUDA graph. These models are so small that launches are most of their time."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from stgan_bench import events

type Step = Callable[[Any], Mapping[str, Tensor]]
WARM_UP = 3  # eager steps, which create the optimisers' state and the libraries' workspaces


def _tensors(batch: Any) -> Sequence[Tensor]:
    return [batch] if isinstance(batch, Tensor) else batch


@dataclass
class _Graph:
    graph: torch.cuda.CUDAGraph
    batch: Any
    losses: Mapping[str, Tensor]


class Replayed:
    """`step`, with one graph for each shape of batch. Every call makes exactly one real step."""

    def __init__(self, step: Step, optimizers: Sequence[torch.optim.Optimizer]) -> None:
        self.step, self.optimizers = step, optimizers
        self.graphs: dict[tuple[torch.Size, ...], _Graph] = {}
        self.calls: dict[tuple[torch.Size, ...], int] = {}
        self.stream = torch.cuda.Stream()
        self.capturable = True

    def __call__(self, batch: Any) -> Mapping[str, Tensor]:
        if not self.capturable:
            return self.step(batch)
        shapes = tuple(tensor.shape for tensor in _tensors(batch))
        if shapes not in self.graphs:
            self.calls[shapes] = self.calls.get(shapes, 0) + 1
            if self.calls[shapes] <= WARM_UP:
                return self._warm_up(batch, last=self.calls[shapes] == WARM_UP)
            self.graphs[shapes] = self._capture(batch)
        captured = self.graphs[shapes]
        for fixed, fresh in zip(_tensors(captured.batch), _tensors(batch), strict=True):
            fixed.copy_(fresh)
        captured.graph.replay()
        return captured.losses

    def _detached(self, batch: Any) -> Mapping[str, Tensor]:
        return {name: loss.detach() for name, loss in self.step(batch).items()}

    def _warm_up(self, batch: Any, last: bool) -> Mapping[str, Tensor]:
        """An eager step. The last one finds out whether the step waits for the host, which no graph can."""
        for optimizer in self.optimizers:
            for group in optimizer.param_groups:
                if "capturable" in group:
                    group["capturable"] = True
        self.stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self.stream), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            torch.cuda.set_sync_debug_mode("warn" if last else "default")
            try:
                losses = self._detached(batch)
            finally:
                torch.cuda.set_sync_debug_mode("default")
        torch.cuda.current_stream().wait_stream(self.stream)
        if any("called a synchronizing" in str(warning.message) for warning in caught):
            self.capturable = False
            name = getattr(self.step, "__name__", "An update")
            events.note(f"{name} reads values on the host, so it runs without a CUDA graph.")
        return losses

    def _capture(self, batch: Any) -> _Graph:
        fixed = batch.clone() if isinstance(batch, Tensor) else type(batch)(*(part.clone() for part in batch))
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, stream=self.stream):
            losses = self._detached(fixed)
        # Capturing resets the random offset on our stream. If the first replay overtook that, it would repeat noise.
        self.stream.synchronize()
        return _Graph(graph, fixed, losses)
