"""Cocos Creator 2.3's components, with the fields that its editor saves."""

from typing import Any

from market_files import Json, asset, frame, short_id
from market_nodes import Item, Named, colour, size, vec2

SIMPLE, SLICED, TILED, FILLED = range(4)
TOP, BOTTOM, LEFT, RIGHT = 1, 4, 8, 32
TINT, ZOOM = 1, 3
CLAMP, SHRINK = 1, 2
_MATERIAL = {"_materials": [{"__uuid__": "eca5d2f2-8ef6-41c2-bbe6-f9c79d09c432"}]}
_BLENDED = {**_MATERIAL, "_srcBlendFactor": 770, "_dstBlendFactor": 771}


def sprite(picture: str | Json, kind: int = SIMPLE, **more: Any) -> Item:
    """It takes the node's size. A `picture` in text is a path under art/."""
    return Item("cc.Sprite", {
        **_BLENDED, "_spriteFrame": frame(f"art/{picture}") if isinstance(picture, str) else picture, "_type": kind,
        "_sizeMode": 0, "_fillType": 0, "_fillCenter": vec2(0, 0), "_fillStart": 0, "_fillRange": 0,
        "_isTrimmedMode": True, "_atlas": None, **more})


def label(text: str, height: int, font: str | None = None, overflow: int = 0, align: int = 1, line: int = 0) -> Item:
    return Item("cc.Label", {
        **_MATERIAL, "_useOriginalSize": False, "_string": text, "_N$string": text, "_fontSize": height,
        "_lineHeight": line or height, "_enableWrapText": False, "_N$file": asset(font) if font else None,
        "_isSystemFontUsed": not font, "_spacingX": 0, "_batchAsBitmap": False, "_styleFlags": 0,
        "_N$horizontalAlign": align, "_N$verticalAlign": 1, "_N$fontFamily": "Arial", "_N$overflow": overflow,
        "_N$cacheMode": 0})


def outline(code: str, width: int) -> Item:
    return Item("cc.LabelOutline", {"_color": colour(code), "_width": width})


def widget(flags: int, top: int = 0, right: int = 0) -> Item:
    sides = ("Left", "Right", "Top", "Bottom", "HorizontalCenter", "VerticalCenter")
    return Item("cc.Widget", {
        "alignMode": 1, "_target": None, "_alignFlags": flags, "_left": 0, "_right": right, "_top": top, "_bottom": 0,
        "_verticalCenter": 0, "_horizontalCenter": 0, **{f"_isAbs{side}": True for side in sides},
        "_originalWidth": 0, "_originalHeight": 0})


def grid(box: tuple[int, int], cell: tuple[int, int], spacing: int, padding: int) -> Item:
    return Item("cc.Layout", {
        "_layoutSize": size(*box), "_resize": 0, "_N$layoutType": 3, "_N$cellSize": size(*cell), "_N$startAxis": 0,
        **{f"_N$padding{side}": padding for side in ("Left", "Right", "Top", "Bottom")}, "_N$spacingX": spacing,
        "_N$spacingY": spacing, "_N$verticalDirection": 1, "_N$horizontalDirection": 0, "_N$affectedByScale": False})


def script(path: str, **properties: Any) -> Item:
    return Item(short_id(path, 5), properties)


def click(node: str, script_path: str, handler: str) -> Item:
    return Item("cc.ClickEvent", {"target": Named(node), "component": "", "_componentId": short_id(script_path, 5),
                                  "handler": handler, "customEventData": ""})


def button(target: str, transition: int, event: Item, normal: str = "ffffff", hover: str = "ffffff",
           pressed: str = "c8c8c8") -> Item:
    return Item("cc.Button", {
        "_normalMaterial": None, "_grayMaterial": None, "duration": 0.1, "zoomScale": 1.06, "clickEvents": [event],
        "_N$interactable": True, "_N$enableAutoGrayEffect": False, "_N$transition": transition,
        "transition": transition, "_N$normalColor": colour(normal), "_N$pressedColor": colour(pressed),
        "pressedColor": colour(pressed), "_N$hoverColor": colour(hover), "hoverColor": colour(hover),
        "_N$disabledColor": colour("7c7c7c"), "_N$normalSprite": None, "_N$pressedSprite": None, "pressedSprite": None,
        "_N$hoverSprite": None, "hoverSprite": None, "_N$disabledSprite": None, "_N$target": Named(target)})


def animation(*names: str) -> Item:
    """The first clip plays on loading."""
    clips = [asset(f"clips/{name}.anim") for name in names]
    return Item("cc.Animation", {"_defaultClip": clips[0], "_clips": clips, "playOnLoad": True})


def audio(path: str) -> Item:
    return Item("cc.AudioSource", {"_clip": asset(path), "_volume": 0.8, "_mute": False, "_loop": False,
                                   "playOnLoad": False, "preload": False})


def ellipse_mask() -> Item:
    return Item("cc.Mask", {**_MATERIAL, "_spriteFrame": None, "_type": 1, "_segments": 64, "_N$alphaThreshold": 0,
                            "_N$inverted": False})


def particles(path: str, picture: str) -> Item:
    return Item("cc.ParticleSystem", {
        **_BLENDED, "_dstBlendFactor": 1, "_custom": False, "_file": asset(path), "_spriteFrame": frame(picture),
        "_texture": None, "playOnLoad": True, "autoRemoveOnFinish": False, "_positionType": 0, "_N$preview": True})


def skeleton(path: str, skin: str, move: str) -> Item:
    return Item("sp.Skeleton", {
        "paused": False, "defaultSkin": skin, "defaultAnimation": move, "_preCacheMode": 0, "_cacheMode": 0,
        "loop": True, "premultipliedAlpha": False, "timeScale": 1, "_animationName": move,
        "_N$skeletonData": asset(path), "_N$_defaultCacheMode": 0, "_N$debugSlots": False, "_N$debugBones": False,
        "_N$useTint": False, "_N$enableBatch": False})


def canvas(width: int, height: int) -> Item:
    return Item("cc.Canvas", {"_designResolution": size(width, height), "_fitWidth": False, "_fitHeight": True})


def camera(background: str) -> Item:
    return Item("cc.Camera", {
        "_cullingMask": 0xFFFFFFFF, "_clearFlags": 7, "_backgroundColor": colour(background), "_depth": -1,
        "_zoomRatio": 1, "_targetTexture": None, "_fov": 60, "_orthoSize": 10, "_nearClip": 1, "_farClip": 4096,
        "_ortho": True, "_rect": {"__type__": "cc.Rect", "x": 0, "y": 0, "width": 1, "height": 1}, "_renderStages": 1,
        "_alignWithScreen": True})
