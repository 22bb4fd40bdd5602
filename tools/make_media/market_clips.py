"""The night market's animation clips."""

from typing import Any

from market_files import Json, asset
from market_nodes import vec2
from market_sheets import FIREFLY

NORMAL, LOOP, PING_PONG = 1, 2, 22
SWING = 7  # Degrees to each side.
FLIGHT_START = (-240, 62)


def _key(time: float, value: Any, **more: Any) -> Json:
    return {"frame": round(time, 4), "value": value, **more}


def _clip(name: str, duration: float, wrap: int, curves: Json, events: tuple[Json, ...] = ()) -> Json:
    return {"__type__": "cc.AnimationClip", "_name": name, "_objFlags": 0, "_native": "", "_duration": duration,
            "sample": 60, "speed": 1, "wrapMode": wrap, "curveData": curves, "events": list(events)}


def _fly() -> Json:
    """A lap round the shopkeeper. A point of a path is its place, then its two handles, all in the parent's space."""
    start = [*FLIGHT_START, 0]
    position = [_key(0, start, motionPath=[[-165, 35, -190, 60, -140, 10]]),
                _key(2, [-140, -60, 0], motionPath=[[-215, -140, -165, -140, -265, -140]]),
                _key(4, [-335, -70, 0], motionPath=[[-315, 25, -335, -10, -295, 60]]), _key(6, start)]
    wings = [_key(i / 10, asset(f"{FIREFLY}/firefly_{i % 3}.png")) for i in range(60)]
    return _clip("fly", 6, LOOP, {"props": {"position": position}, "comps": {"cc.Sprite": {"spriteFrame": wings}}})


def clips() -> list[Json]:
    swing = {"props": {"angle": [_key(0, -SWING, curve="sineInOut"), _key(1.6, SWING)]},
             "paths": {"Glow": {"props": {"opacity": [_key(0, 170), _key(0.6, 235), _key(1, 150), _key(1.6, 210)]}}}}
    appear = {"props": {"scale": [_key(0, vec2(0, 0), curve="backOut"), _key(0.4, vec2(1, 1))]}}
    sold = {"props": {"opacity": [_key(0, 255, curve="quadIn"), _key(0.35, 0)],
                      "scale": [_key(0, vec2(1, 1), curve="quadOut"), _key(0.35, vec2(1.25, 1.25))]}}
    return [_clip("swing", 1.6, PING_PONG, swing), _fly(), _clip("appear", 0.4, NORMAL, appear),
            _clip("sold", 0.35, NORMAL, sold, ({"frame": 0.35, "func": "gone", "params": []},))]
