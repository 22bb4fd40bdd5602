"""A fountain of golden sparks, as a cocos2d-x particle list."""

import plistlib
from pathlib import Path

# Each is (value, variance). A spark rises 95 * 1.3 + 30 * 1.3^2 / 2, or about 150 points.
VARYING = {"particleLifespan": (1.3, 0.35), "speed": (95, 25), "angle": (90, 14), "startParticleSize": (44, 14),
           "finishParticleSize": (10, 5), "rotationStart": (0, 0), "rotationEnd": (0, 0)}
COLOURS = {"startColor": (1, 0.62, 0.2, 0.85), "startColorVariance": (0, 0.12, 0.08, 0.15),
           "finishColor": (1, 0.3, 0.04, 0.1), "finishColorVariance": (0, 0.1, 0, 0.1)}


def write(path: Path) -> None:
    keys = {
        "maxParticles": 150, "duration": -1.0, "emitterType": 0, "yCoordFlipped": 1, "textureFileName": "glow.png",
        "blendFuncSource": 770, "blendFuncDestination": 1, "gravityx": 0.0, "gravityy": 30.0,
        "sourcePositionx": 0.0, "sourcePositiony": 0.0, "sourcePositionVariancex": 14.0, "sourcePositionVariancey": 4.0,
        "radialAcceleration": 0.0, "radialAccelVariance": 0.0,
        "tangentialAcceleration": 0.0, "tangentialAccelVariance": 20.0,
    }
    for name, (value, variance) in VARYING.items():
        keys |= {name: float(value), f"{name}Variance": float(variance)}
    for name, colour in COLOURS.items():
        keys |= {name + channel: float(value) for channel, value in zip(("Red", "Green", "Blue", "Alpha"), colour)}
    path.write_bytes(plistlib.dumps(keys))
