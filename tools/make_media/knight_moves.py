"""The knight's animations. Values are offsets from the setup pose."""

from collections.abc import Mapping

import numpy as np
from knight_rig import CAPE_BONES, Json

FIELDS = {"rotate": ["value"], "translate": ["x", "y"], "scale": ["x", "y"]}


def _curve(kind: str, poses: Mapping[float, complex], loop: bool = False) -> Json:
    """A timeline of Bézier spans that flow through the poses and never overshoot. A pair is x + yj."""
    fields, times = FIELDS[kind], np.array(list(poses), float)
    values = np.array([[pose.real, pose.imag][:len(fields)] for pose in poses.values()], float)
    chords = np.diff(values, axis=0) / np.diff(times)[:, None]
    before, after = np.vstack([chords[-1] * loop, chords]), np.vstack([chords, chords[0] * loop])
    slopes = np.divide(2 * before * after, before + after, np.zeros_like(values), where=before * after > 0)
    keys: list[Json] = [{"time": round(float(time), 4), **dict(zip(fields, value.round(3).tolist()))}
                        for time, value in zip(times, values)]
    for i, third in enumerate(np.diff(times) / 3):
        handles = np.broadcast_arrays(times[i] + third, values[i] + slopes[i] * third,
                                      times[i + 1] - third, values[i + 1] - slopes[i + 1] * third)
        keys[i]["curve"] = np.transpose(handles).ravel().round(4).tolist()
    return {kind: keys}


def _sway(period: float, size: float, lag: float = 0, middle: float = 0, cycles: int = 1) -> Json:
    """A rotation that peaks `lag` periods after the start."""
    phases = np.linspace(0, cycles, 8 * cycles + 1)
    return _curve("rotate", {period * t: middle + size * np.cos(2 * np.pi * (t - lag)) for t in phases}, True)


def _shows(keys: Mapping[float, str | None]) -> Json:
    return {"attachment": [{"time": time, "name": name} for time, name in keys.items()]}


def _idle() -> Json:
    return {
        "slots": {"eyes": _shows({0: "eyes-open", 1.3: "eyes-shut", 1.43: "eyes-open"})},
        "bones": {
            "hip": _curve("translate", {0: 0, 1: -4.5j, 2: 0}),
            "torso": _sway(2, 1.2, 0.05),
            "head": _sway(2, 2.2, 0.2),
            "weapon-arm": _sway(2, 4, 0.12),
            "weapon-hand": _sway(2, 3, 0.28),
            "shield-arm": _sway(2, 4, 0.6),
            **{name: _sway(2, 4 + 2 * i, 0.15 * i, -2) for i, name in enumerate(CAPE_BONES)},
        },
    }


def _stride(centre: float, first: int) -> Json:
    """The foot slides back at an even pace, then swings forward through the air."""
    places = [22, 11, 0, -11, -22 + 3j, -15 + 15j, 2 + 16j, 19 + 9j]
    tilts = [0, 0, 0, 0, -6, -28, -8, 14]
    order = {i / 10: (first + i) % 8 for i in range(9)}
    return (_curve("translate", {time: centre + places[i] for time, i in order.items()}, True)
            | _curve("rotate", {time: tilts[i] for time, i in order.items()}, True))


def _walk() -> Json:
    bounce = [-5j, -7j, 0, -1j]
    return {
        "slots": {"weapon": _shows({0: "blade"})},
        "bones": {
            "hip": _curve("translate", {i / 10: bounce[i % 4] for i in range(9)}, True),
            "torso": _sway(0.4, 1.3, 0.7, -4, 2),
            "head": _sway(0.4, 2, 0.9, 3, 2),
            "foot-front": _stride(16, 0),
            "foot-back": _stride(-17, 4),
            "weapon-arm": _sway(0.8, 13),
            "weapon-hand": _sway(0.8, 7, 0.6),
            "shield-arm": _sway(0.8, 14, 0.5),
            "shield-hand": _sway(0.8, 9, 0.08),
            **{name: _sway(0.4, 3 + 3 * i, 0.22 * i, -7, 2) for i, name in enumerate(CAPE_BONES)},
        },
        "events": [{"time": 0, "name": "step"}, {"time": 0.4, "name": "step"}],
    }


def _attack() -> Json:
    """It winds up until 0.24 s, lands at 0.33 s and carries on until 0.42 s."""
    def swing(wound: float, landed: float, spent: float, lag: float = 0) -> Json:
        return _curve("rotate", {0: 0, 0.18 + lag: 0.9 * wound, 0.24 + lag: wound, 0.33 + lag: landed,
                                 0.42 + lag: spent, 0.7: 0})

    fade = [{"time": 0, "value": 1, "curve": "stepped"}, {"time": 0.36, "value": 1},
            {"time": 0.48, "value": 0, "curve": "stepped"}, {"time": 0.5, "value": 1}]
    return {
        "slots": {
            "weapon": _shows({0: "blade", 0.26: "blade-swing", 0.42: "blade"}),
            "slash": _shows({0.3: "slash", 0.48: None}) | {"alpha": fade},
            "eyes": _shows({0: "eyes-open", 0.31: "eyes-shut", 0.44: "eyes-open"}),
        },
        "bones": {
            "hip": _curve("translate", {0: 0, 0.22: -10 - 5j, 0.33: 17 - 11j, 0.42: 20 - 14j, 0.7: 0}),
            "torso": swing(14, -13, -17),
            "head": swing(6, 3, 7, 0.02),
            "foot-back": _curve("translate", {0: 0, 0.12: 0, 0.24: 6 + 14j, 0.32: 26, 0.5: 26, 0.6: 12 + 7j, 0.7: 0})
            | _curve("rotate", {0: 0, 0.12: 0, 0.24: 18, 0.32: 0, 0.7: 0}),
            "weapon-arm": swing(62, 30, 24) | _curve("translate", {0: 0, 0.24: 4 - 7j, 0.42: -4j, 0.7: 0}),
            "weapon-forearm": swing(18, -22, -26),
            "weapon-hand": swing(-46, -58, -53),
            "shield-arm": swing(26, -26, -36),
            "shield-hand": swing(-28, 26, 36),
            "slash": _curve("rotate", {0: 0, 0.24: 50, 0.3: 46, 0.34: 6, 0.48: -2, 0.7: 0}),
            **{name: swing(-14 if i == 0 else 3, -7, -12, 0.03 * i) for i, name in enumerate(CAPE_BONES)},
        },
        "events": [{"time": 0.33, "name": "hit"}],
    }


def sections() -> Json:
    return {"events": {"step": {}, "hit": {}}, "animations": {"idle": _idle(), "walk": _walk(), "attack": _attack()}}
