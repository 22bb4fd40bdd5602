"""The warden's animations. Each is a function from a phase in 0..1 to a pose."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from lofts import rotation
from noise import Field
from paint import step
from warden_rig import JOINTS, SIDES, offset, place


class Pose:
    def __init__(self, shift: tuple[float, float, float], **turns: Field) -> None:
        self.hips = place("hips") + shift
        self.turns = {joint: np.eye(3) for joint in JOINTS} | turns

    def arm(self, side: str, forward: float, out: float, bend: float) -> None:
        self.turns[f"arm.{side}"] = rotation(-forward, 0, SIDES[side] * out)
        self.turns[f"forearm.{side}"] = rotation(-bend, 0, -SIDES[side] * 0.25 * bend)

    def leg(self, side: str, forward: float = 0, lift: float = 0, pitch: float = 0) -> None:
        """Bends the leg to put the foot there. A pitched foot rises, so that its toe or heel clears the ground."""
        thigh, shin, foot = (f"{joint}.{side}" for joint in ("thigh", "shin", "foot"))
        lift += (0.2 if pitch > 0 else -0.05) * np.sin(np.radians(pitch))
        x, y, z = (place(foot) + (0, lift, forward) - self.hips) @ self.turns["hips"] - offset(thigh)
        bone = np.linalg.norm(offset(shin))  # The thigh and the shin are equally long.
        bend = np.degrees(np.arccos(min(np.linalg.norm([x, y, z]) / (2 * bone), 0.999)) - np.arcsin(
            offset(shin)[2] / bone))
        aim = np.degrees(np.arctan2(-z, np.hypot(x, y)))
        self.turns[thigh] = rotation(roll=np.degrees(np.arctan2(x, -y))) @ rotation(aim - bend)
        self.turns[shin] = rotation(2 * bend)
        above = self.turns["hips"] @ self.turns[thigh] @ self.turns[shin]
        self.turns[foot] = above.T @ rotation(pitch, 7 * SIDES[side])


@dataclass(frozen=True)
class Gait:
    seconds: float
    speed: float
    stance: float  # The share of the cycle that a foot spends on the ground.
    lift: float
    bob: float  # Positive if the body is highest over the standing foot.
    lean: float
    swing: float
    elbow: float


WALK = Gait(0.7, 1.3, 0.55, 0.09, 0.022, 4, 26, 20)
RUN = Gait(0.5, 3.6, 0.3, 0.2, -0.035, 15, 44, 65)


def _sine(turns: float) -> float:
    return float(np.sin(2 * np.pi * turns))


def _stride(gait: Gait, t: float) -> Pose:
    over = t - gait.stance / 2  # Zero when the body is over the left foot.
    bounce, twist, lag = _sine(2 * over + 0.25), _sine(t + 0.25), _sine(2 * over + 0.05)
    pose = Pose((0.014 * _sine(over + 0.25), gait.bob * bounce - 0.045, 0),
                hips=rotation(gait.lean / 3, -6 * twist, 2 * _sine(over + 0.25)),
                spine=rotation(gait.lean / 2, 5 * twist), chest=rotation(gait.lean / 3, 7 * twist),
                head=rotation(-0.8 * gait.lean + 2 * lag, -5 * twist, -3 * _sine(over + 0.2)),
                hood=rotation(gait.lean + 11 * lag, 12 * _sine(t)),
                cloak=rotation(2 * gait.lean + (2 + gait.lean / 3) * lag, 0, 5 * _sine(t)))
    travel = gait.speed * gait.seconds
    for side, phase in [("L", t % 1), ("R", (t + 0.5) % 1)]:
        air = max(phase - gait.stance, 0) / (1 - gait.stance)
        # The foot always slides back at ground speed, and wins a whole cycle's travel back while it is in the air.
        forward = travel * (gait.stance / 2 - phase + 0.5 * air + 0.5 * float(step(0, 1, air)))
        pitch = np.interp(phase, [0, 0.1, gait.stance - 0.14, gait.stance + 0.08, 0.92, 1], [-12, 0, 0, 36, -12, -12])
        pose.leg(side, forward, gait.lift * _sine(air / 2), pitch)
        back = _sine(phase + 0.25)
        pose.arm(side, 6 - gait.swing * back, -8, gait.elbow - 10 * back)
    return pose


def _stand(pose: Pose, breath: float = 0) -> Pose:
    for side in SIDES:
        pose.leg(side)
        pose.arm(side, 2 * breath, -9 + 2.5 * breath, 16)
    return pose


def _idle(t: float) -> Pose:
    breath, sway = _sine(2 * t), _sine(t)
    return _stand(Pose((0.016 * sway, 0.008 * breath - 0.012, 0), spine=rotation(0, 0, 2 * sway),
                       chest=rotation(-2 * breath, 3 * sway), head=rotation(1.5 * breath, 13 * sway, -3 * sway),
                       hood=rotation(5 * breath, -10 * sway), cloak=rotation(3 * breath, 0, -2 * sway)), breath)


def _wave(t: float) -> Pose:
    up = float(step(0, 0.2, t) * step(1, 0.8, t))
    flap = up * _sine(4 * t)
    pose = _stand(Pose((0.025 * up, -0.012, 0), spine=rotation(0, 0, -4 * up), chest=rotation(0, 6 * up, -5 * up),
                       head=rotation(-5 * up, -8 * up, -7 * up), hood=rotation(0, 10 * flap)))
    pose.turns["arm.R"] = rotation(0, 22 * up, 9 - 76 * up - 4 * flap)
    pose.turns["forearm.R"] = rotation(-16 * (1 - up), 0, 4 - 42 * up - 24 * flap)
    palm = rotation(roll=-25) @ rotation(0, -70 * up) @ rotation(roll=25)  # A twist about the fingers.
    pose.turns["hand.R"] = rotation(0, 0, -14 * up * _sine(4 * t - 0.12)) @ palm
    return pose


def _jump(t: float) -> Pose:
    def track(*values: float) -> float:
        """Standing, crouched, launched, tucked, reaching down, landed, standing."""
        times = [0, 0.12, 0.28, 0.5, 0.72, 0.84, 1]
        return float(np.interp(t + np.linspace(-0.04, 0.04, 9) * min(1, 12 * t, 12 - 12 * t), times, values).mean())

    lean = track(0, 13, -4, 5, 0, 12, 0)
    pose = Pose((0, track(-0.012, -0.18, 0.08, 0.14, 0.03, -0.17, -0.012), 0), spine=rotation(lean),
                chest=rotation(lean / 2), head=rotation(track(0, -10, -10, -4, 6, -2, 0)),
                hood=rotation(track(0, 12, -25, 5, 30, -20, 0)), cloak=rotation(track(0, 4, 6, 28, 46, 6, 0)))
    for side, sign in SIDES.items():
        pose.leg(side, track(0, 0, -0.05, 0.08 * sign, 0.03, 0, 0), track(0, 0, 0, 0.3, 0, 0, 0),
                 track(0, 0, 35, 22, 6, 0, 0))
        pose.arm(side, track(0, -30, 35, 15, 5, 22, 0), track(-9, -5, 35, 55, 45, 0, -9), 16 + abs(lean))
    return pose


# Name: seconds, keys after the first, and poses.
MOVES: dict[str, tuple[float, int, Callable[[float], Pose]]] = {
    "idle": (4, 32, _idle),
    "walk": (WALK.seconds, 24, partial(_stride, WALK)),
    "run": (RUN.seconds, 24, partial(_stride, RUN)),
    "wave": (2, 48, _wave),
    "jump": (0.9, 27, _jump),
}
