"""The planar hopper of the DeepMind Control Suite (Tassa et al., 2018), built from its dimensions in MuJoCo."""

import mujoco
import numpy as np
from numpy.typing import NDArray

SLIDE, HINGE = mujoco.mjtJoint.mjJNT_SLIDE, mujoco.mjtJoint.mjJNT_HINGE
ROOT = {"rootx": (SLIDE, (1, 0, 0)), "rootz": (SLIDE, (0, 0, 1)), "rooty": (HINGE, (0, 1, 0))}
# A capsule is its radius and its two ends, each as x and z, in metres.
TORSO = [(0.0653, (0, -0.05), (0, 0.2)), (0.03, (0.08, 0.13), (0.15, 0.14))]
LEG = {  # each joint: how far below the last one it hangs, its range in degrees, and the capsule that it moves
    "waist": (0.05, (-30, 30), (0.065, (0, 0), (0, -0.15))),
    "hip": (0.2, (-170, 10), (0.04, (0, 0), (0, -0.33))),
    "knee": (0.33, (5, 150), (0.03, (0, 0), (0, -0.32))),
    "ankle": (0.32, (-45, 45), (0.04, (-0.08, 0), (0.17, 0))),
}
NAMES = [*ROOT, *LEG, *(f"{joint}_velocity" for joint in (*ROOT, *LEG))]


def _add_capsule(body: mujoco.MjsBody, radius: float, start: tuple[float, float], end: tuple[float, float]) -> None:
    ends = [start[0], 0, start[1], end[0], 0, end[1]]
    body.add_geom(type=mujoco.mjtGeom.mjGEOM_CAPSULE, size=[radius, 0, 0], fromto=ends)


def _model() -> mujoco.MjModel:
    world = mujoco.MjSpec()
    world.option.timestep = 0.005
    world.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, pos=[48, 0, 0], size=[50, 1, 0.2])
    body = world.worldbody.add_body(pos=[0, 0, 1])
    for kind, axis in ROOT.values():
        body.add_joint(type=kind, axis=axis)
    for capsule in TORSO:
        _add_capsule(body, *capsule)
    for drop, limits, capsule in LEG.values():
        body = body.add_body(pos=[0, 0, -drop])
        body.add_joint(type=HINGE, axis=(0, 1, 0), range=limits, damping=0.05, armature=0.2)
        _add_capsule(body, *capsule)
    return world.compile()


def falls(count: int, steps: int) -> NDArray:
    """(count, steps, 14): positions and velocities, from random states and with no action."""
    model, random = _model(), np.random.RandomState(123)
    data, states = mujoco.MjData(model), np.empty((count, steps, len(NAMES)))
    for fall in states:
        mujoco.mj_resetData(model, data)
        data.qpos[:] = np.r_[random.uniform(0, 0.5, 2), random.uniform(-2, 2, 5)]
        data.qvel[:] = random.uniform(-5, 5, 7)
        for state in fall:
            state[:] = np.r_[data.qpos, data.qvel]
            mujoco.mj_step(model, data)
    return states
