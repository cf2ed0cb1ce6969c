"""The task, the data and the model that a config names, and the samples that they give."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor

from stgan_bench.contracts import Dataset, Model, Split, Task
from stgan_bench.runner import machine, memory
from stgan_bench.runner.config import Node, arguments, locate, shared_out


def load_task(data: Node) -> Task[Any, Any]:
    """A task that shares another's `_folder_` has a module of its own name there."""
    module = f"{data['_folder_']}.{data['_task_']}" if "_folder_" in data else f"{data['_task_']}.task"
    return locate(f"stgan_bench.tasks.{module}.TASK")


def data_makers(node: Node) -> dict[Callable[..., Any], dict[str, Any]]:
    """The reader of the source, and the task's data set that splits it, each with its settings."""
    makers = locate(node["_target_"]), load_task(node).data_type
    return dict(zip(makers, shared_out(node, "data", *makers), strict=True))


def load_data(node: Node) -> Dataset:
    (read, reading), (split, splitting) = data_makers(node).items()
    with memory.or_else_reduce(load_task(node).smaller):
        donor = {"donor": load_data(node["_donor_"])} if "_donor_" in node else {}
        return split(read(**reading), **splitting, **donor)


def build_model(node: Node, task: Task[Any, Any], spec: Any, weights: Mapping[str, Tensor] | None = None) -> Model:
    target, settings = arguments(node, Model, "model")  # type: ignore[type-abstract]
    model = target(task.for_model(spec), **settings)  # type: ignore[call-arg]
    if weights is not None:
        for name, buffer in model.named_buffers():
            if not buffer.numel() and name in weights:  # `prepare` gave it its size
                buffer.data = weights[name]
        model.load_state_dict(weights)
    return model


def draw(
    task: Task[Any, Any], model: Model, data: Dataset, split: Split, seed: int, predictions: Sequence[Tensor]
) -> Any:
    """The samples that are scored. A model that learns online made its `predictions` as it went."""
    if predictions:
        return task.collect(predictions, data, split)
    with machine.seeded(seed, split, model.device), torch.no_grad():
        return task.draw(model.eval(), data, split)
