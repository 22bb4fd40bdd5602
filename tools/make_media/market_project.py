"""A night market in the marsh, as a Cocos Creator 2.3 project. It copies the knight, so make that first."""

import shutil
import wave
from pathlib import Path

import market_scenery as scenery
import market_scenes as scenes
import market_sheets as sheets
import market_widgets as widgets
import numpy as np
import props
from market_clips import clips
from market_files import NO_BORDERS, Assets, uuid_of, write_json
from market_goods import GOODS
from market_nodes import prefab, scene

MARKET, CLOSED = "scenes/Market.fire", "scenes/Closed.fire"
PLAIN = [scenery.awning, scenery.planks, scenery.paper_lantern, scenery.glow, scenery.portrait, scenery.closed_sign,
         widgets.stock, widgets.dial, widgets.medallion]
SLICED = {scenery.beam: (8, 8, 8, 8), widgets.panel: (24, 24, 24, 24), widgets.card: (14, 14, 14, 34),
          widgets.button: (16, 16, 16, 16), widgets.trough: (15, 0, 15, 0)}
SCRIPTS = {
    scenes.STALL_SCRIPT: """\
const Good = cc.Class({
    name: "Good",
    properties: { title: "", price: 0, picture: cc.SpriteFrame },
});

cc.Class({
    extends: cc.Component,
    properties: { ware: cc.Prefab, shelf: cc.Node, coins: cc.Node, stock: cc.Node, purse: 120, goods: [Good] },
});
""",
    scenes.WARE_SCRIPT: """\
cc.Class({
    extends: cc.Component,
    properties: { icon: cc.Node, title: cc.Node, price: cc.Node },
});
""",
}


def _write_pictures(assets: Assets) -> None:
    assets.picture("art/night.jpg", scenery.night(), indexed=False)
    assets.picture("art/coin.png", props.coin(0))
    assets.picture("art/unused.png", props.gem())
    for draw in [*PLAIN, *SLICED]:
        assets.picture(f"art/{draw.__name__}.png", draw(), SLICED.get(draw, NO_BORDERS))
    for draw in GOODS:
        assets.picture(f"art/goods/{draw.__name__}.png", draw(), indexed=False)
    assets.json("art/goods/AutoAtlas.pac", {"__type__": "cc.SpriteAtlas"}, "1.2.0", maxWidth=1024, maxHeight=1024,
                padding=2, allowRotation=True, forceSquared=False, powerOfTwo=True, heuristices="BestAreaFit",
                format="png", quality=80, contourBleed=True, paddingBleed=True, filterUnused=False)


def _write_chime(assets: Assets) -> None:
    """Two bell notes, a fourth apart."""
    rate, seconds = 22050, 0.4
    t = np.arange(round(rate * seconds)) / rate
    notes = [(np.maximum(t - start, 0), pitch) for start, pitch in [(0, 1175), (0.08, 1568)]]
    sound = sum(level * np.sin(2 * np.pi * pitch * partial * age) * np.exp(-11 * partial * age)
                * np.minimum(age / 0.003, 1) for age, pitch in notes for partial, level in [(1, 0.45), (2.76, 0.12)])
    with wave.open(str(assets.meta(scenes.CHIME, "2.0.0", downloadMode=0, duration=seconds)), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(np.round(sound * np.minimum((seconds - t) / 0.05, 1) * 32767).astype("<i2").tobytes())


def write(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)
    write_json(folder / "project.json",
               {"engine": "cocos-creator-js", "packages": "packages", "name": "market", "version": "2.3.4"})
    write_json(folder / "settings/builder.json",
               {"title": "market", "startScene": uuid_of(MARKET), "excludeScenes": [], "inlineSpriteFrames": False,
                "mergeStartScene": False, "md5Cache": False})
    assets = Assets(folder / "assets")
    _write_pictures(assets)
    _write_chime(assets)
    sheets.write_font(assets)
    sheets.write_firefly(assets)
    sheets.write_motes(assets)
    sheets.copy_knight(assets, folder.parent)
    for clip in clips():
        assets.json(f"clips/{clip['_name']}.anim", clip, "2.1.0")
    for path, text in SCRIPTS.items():
        assets.text(path, text, "1.0.8", isPlugin=False, loadPluginInWeb=True, loadPluginInNative=True,
                    loadPluginInEditor=False)
    assets.json(scenes.WARE, prefab(scenes.WARE, scenes.ware()), "1.2.6", optimizationPolicy="AUTO",
                asyncLoadAssets=False, readonly=False)
    for path, canvas, brief in [(MARKET, scenes.market(), False), (CLOSED, scenes.closed(), True)]:
        assets.json(path, scene(path, canvas, brief), "1.2.6", asyncLoadAssets=brief, autoReleaseAssets=brief)
