"""Moves on the Earth. Positions are (..., 2): latitude and longitude in degrees."""

import torch
from torch import Tensor

RADIUS = 6371.0  # km


def vectors(position: Tensor) -> Tensor:
    """(..., 3), of unit length."""
    north, east = position.deg2rad().unbind(-1)
    return torch.stack([north.cos() * east.cos(), north.cos() * east.sin(), north.sin()], -1)


def degrees(vector: Tensor) -> Tensor:
    x, y, z = vector.unbind(-1)
    return torch.stack([z.atan2(x.hypot(y)), y.atan2(x)], -1).rad2deg()


def kilometres(a: Tensor, b: Tensor) -> Tensor:
    """Between unit vectors, along the surface."""
    return 2 * RADIUS * ((a - b).norm(dim=-1) / 2).clamp(max=1).asin()


def heading(here: Tensor, there: Tensor) -> Tensor:
    """The unit vector along the surface towards a point; zero at that point."""
    along = there - here * (here * there).sum(-1, keepdim=True)
    return along / along.norm(dim=-1, keepdim=True).clamp_min(1e-9) * (along.norm(dim=-1, keepdim=True) > 1e-9)


def moved(here: Tensor, towards: Tensor, turn: Tensor, km: Tensor) -> Tensor:
    """So far from here, turned by an angle from the direction to a point. At that point, any direction will do."""
    ahead = heading(here, towards)
    ahead = ahead.where(ahead.any(-1, keepdim=True), heading(here, torch.randn_like(here)))
    turn, arc = turn[..., None], km[..., None] / RADIUS
    return here * arc.cos() + (ahead * turn.cos() + torch.linalg.cross(here, ahead) * turn.sin()) * arc.sin()
