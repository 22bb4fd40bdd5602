"""The hero: a fox with a lantern, facing right."""

import numpy as np
from canvas import INK, Canvas
from noise import Field
from paint import ramp, step
from shapes import Points, box, disc, line, oval, polygon, turn, union

WALK_FRAMES = 8
FUR = ("ffb45e", "f98a32", "d75f24")
CREAM = ("ffffff", "fff4df", "edcda9")
SOCK = ("93604a", "704234", "542f2b")
FAR_SOCK = ("68402f", "542f2b", "452528")
COAT = ("62dcc6", "2aae9f", "1b7c83")
SCARF = ("fff0a0", "ffd04a", "e29b2a")
BRASS = ("f7d377", "c98f35", "8f5a26")


def _tail(c: Canvas, p: Points) -> None:
    tail = polygon(p, "50,103 ~26,111 ~6,94 ~7,72 13,60 ~19,68 ~37,73 ~39,89 50,92", 1)
    c.solid(tail, FUR, 6)
    c.solid(np.maximum(tail, polygon(p, "0,90 13,82 15,88 21,79 26,83 27,75 40,68 15,45 0,55")), CREAM, 2, 0)


def _leg(c: Canvas, hip: complex, stride: float, lift: float, far: bool) -> None:
    ankle = hip.real + stride + 1j * (121.5 - lift)
    foot = oval((c.p - ankle) * turn(-3 * lift), 2.5, 8, 4.5)
    c.solid(union(line(c.p, [hip, (hip + ankle) / 2 + 0.5 * lift, ankle - 1j], 4.3), foot, melt=0.7),
            FAR_SOCK if far else SOCK, 2.5)


def _lantern(c: Canvas, p: Points) -> None:
    """It hangs from the origin."""
    c.wash("ffdf70", 0.6 * step(24, 4, np.abs(p - 18j)))
    c.fill(np.abs(disc(p, 3j, 4.6)) - 1.3, INK)
    glass = oval(p, 19j, 8.5, 10)
    c.fill(glass - 1.8, INK)
    c.fill(glass, ramp(np.abs(p - 19.5j), {2: "ffffff", 5: "fff3a6", 10: "ffb938"}))
    c.fill(np.abs(oval(p, 19j, 4.8, 12)) - 0.45, "d98a26", 0.7, within=glass)
    c.solid(polygon(p, "-6,11 -3,8 3,8 6,11", 1), BRASS, 1.5, 1.6)
    c.solid(box(p, 28.5j, 6.5, 1.8, 1.5), BRASS, 1.5, 1.6)


def _head(c: Canvas, p: Points) -> None:
    for outer, inner in [("69,31 ~73,15 85,9 ~91,22 86,38", "76,30 ~78,21 83,17 ~86,24 83,34"),
                         ("40,40 ~35,22 41,8 ~56,13 62,30", "45,35 ~42,25 44,17 ~52,21 55,31")]:
        ear = polygon(p, outer, 1.5)
        c.solid(ear, FUR, 3)
        c.fill(p.imag - 16, SOCK[1], blur=1.5, within=ear)
        c.solid(polygon(p, inner, 0.5), ("f5b3a0", "ffdcc6", "ffe9d6"), 3, 0)
    head = union(oval(p, 64 + 50j, 27, 23), polygon(p, "80,50 ~90,55 98,54 ~98,66 74,69", 1),
                 polygon(p, "42,46 30,55 37,58 33,64 ~44,71 60,71", 0.6), melt=1)
    c.solid(head, FUR, 5)
    muzzle = polygon(p, "26,58 ~44,52 ~56,56 ~66,63 ~76,55 ~88,60 104,55 104,80 26,80")
    c.solid(np.maximum(head, muzzle), CREAM, 3, 0)
    c.fill(oval(p, 55 + 60j, 5.5, 3.2), "ff8f86", 0.7, 1.4)
    for eye, width in [(63 + 49j, 4.4), (81.5 + 47.5j, 3.5)]:
        c.fill(oval(p, eye, width, 6.2), INK)
        c.fill(oval(p, eye + 0.3 + 3j, width * 0.6, 2), "96553c")
        c.fill(disc(p, eye + 0.9 - 2.3j, width * 0.45), "ffffff")
        c.fill(oval(p, eye - 1 - 10.5j, 3, 1.6), CREAM[1], 0.9)
    c.fill(oval(p, 97.5 + 55j, 4.4, 3.5), INK)
    c.fill(oval(p, 97 + 53.7j, 1.8, 0.9), "ffffff", 0.8)
    c.fill(line(p, "73,62 ~78,67.5 86,64.5", 0.9), INK)


def _fox(phase: float, pace: float) -> Field:
    c = Canvas(128, 128)
    swing = pace * np.sin(phase)
    p = c.p - 1j * pace * (1.6 * np.cos(2 * phase) - 0.6)  # The body is lowest when the feet are furthest apart.
    _tail(c, (p - 50 - 98j) * turn(-6 * pace * np.sin(2 * phase - 1) - 3) + 50 + 98j)
    for hip, angle, far in [(66 + 104j, phase + np.pi, True), (55 + 104j, phase, False)]:
        _leg(c, hip + pace * (-3 if far else 3), 13 * pace * np.cos(angle), 7 * pace * max(0, -np.sin(angle)), far)
    paw = 101 + 80j + swing
    c.solid(line(p, [70 + 83j, 85 + 86j, paw - 5 + 1j], 4.6), COAT, 3)
    _lantern(c, (p - paw - 1 - 2j) * turn(-9 * pace * np.sin(phase - 1)))
    c.solid(disc(p, paw, 4.8), SOCK, 2.5)
    coat = polygon(p, "50,72 72,72 ~79,88 78,104 ~61,111 43,104 ~43,86 50,72", 1.5)
    c.solid(coat, COAT, 5)
    c.fill(line(p, "69,78 ~72,92 71,109", 0.7), "17626b", within=coat)
    for button in (66.5 + 90j, 67 + 99j):
        c.solid(disc(p, button, 1.6), SCARF, 1, 0.8)
    arm = 14j * turn(12 + 36 * pace * np.cos(phase))
    c.solid(disc(p, 54 + 84j + 1.2 * arm, 4.2), SOCK, 2.5, 1.7)
    c.solid(line(p, [54 + 84j, 54 + 84j + 0.75 * arm], 4.8), COAT, 3, 1.7)
    c.solid(polygon((p - 47 - 75j) * turn(-9 * swing - 14 * pace), "0,-1 -12,3 -9,6 -10,10 2,3", 1), SCARF, 2, 1.8)
    c.solid(line(p, "48,73 ~61,81 75,74", 4.2), SCARF, 2.5)
    _head(c, (p - 62 - 70j) * turn(2 * swing) + 62 + 70j)
    return c.picture()


def walk(frame: int) -> Field:
    return _fox(2 * np.pi * frame / WALK_FRAMES, 1)


def idle() -> Field:
    return _fox(0, 0)
