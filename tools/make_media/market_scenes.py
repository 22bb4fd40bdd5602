"""The night market's two scenes and its prefab, as trees of nodes."""

import market_components as cc
from market_clips import FLIGHT_START, SWING
from market_files import asset, frame
from market_goods import GOODS
from market_nodes import Item, Named, Node, vec2
from market_scenery import HEIGHT, WIDTH
from market_sheets import FIREFLY, FONT, KNIGHT, MOTES

STALL_SCRIPT, WARE_SCRIPT = "scripts/Stall.js", "scripts/Ware.js"
WARE, CHIME = "resources/Ware.prefab", "sounds/chime.wav"
CARD, SHELF, PURSE = (128, 148), (418, 320), 120
CREAM, BROWN, GREEN = "ffe9b8", "3a2230", "7fdc78"


def _canvas(children: list[Node], *scripts: Item, tint: str = "ffffff") -> Node:
    box, everywhere = (WIDTH, HEIGHT), cc.widget(cc.TOP | cc.BOTTOM | cc.LEFT | cc.RIGHT)
    return Node("Canvas", (WIDTH // 2, HEIGHT // 2), box, [cc.canvas(*box), *scripts], [
        Node("Main Camera", box=box, components=[cc.camera("0d1030")]),
        Node("Backdrop", box=box, components=[cc.sprite("night.jpg"), everywhere], tint=tint), *children])


def _lantern(name: str, at: tuple[int, int], scale: float) -> Node:
    glow = Node("Glow", (0, -68), (230, 230), [cc.sprite("glow.png", _dstBlendFactor=1)], tint="b8601c", opacity=170)
    paper = cc.sprite("paper_lantern.png", _sizeMode=2, _isTrimmedMode=False)
    return Node(name, at, (64, 124), [paper, cc.animation("swing")], [glow], (0.5, 1), scale=scale, angle=-SWING)


def _caption(name: str, text: str, at: tuple[int, int], box: tuple[int, int]) -> Node:
    return Node(name, at, box, [cc.label(text, 18, line=22)], tint=CREAM)


def _counter() -> Node:
    portrait = Node("Portrait", box=(88, 88), components=[cc.sprite("portrait.png")])
    moon = cc.sprite("dial.png", cc.FILLED, _fillType=2, _fillCenter=vec2(0.5, 0.5), _fillStart=0.25, _fillRange=0.7)
    restock = cc.button("Restock", cc.TINT, cc.click("Canvas", STALL_SCRIPT, "restock"), GREEN, "a8f59a", "4fa860")
    return Node("Counter", (0, -256), (768, 128), [cc.sprite("planks.png", cc.TILED)], [
        Node("Ledge", (0, 60), (792, 22), [cc.sprite("beam.png", cc.SLICED)]),
        Node("Owner", (-305, -8), (96, 96), [cc.sprite("medallion.png")],
             [Node("Mask", box=(80, 80), components=[cc.ellipse_mask()], children=[portrait])]),
        Node("Clock", (-195, -8), (76, 76), [cc.sprite("medallion.png")], [Node("Moon", (0, 0), (60, 60), [moon])]),
        _caption("Stock Caption", "In stock tonight", (10, 14), (124, 28)),
        Node("Trough", (10, -18), (228, 28), [cc.sprite("trough.png", cc.SLICED)],
             [Node("Stock", box=(216, 18), components=[cc.sprite("stock.png", cc.FILLED, _fillRange=1)])]),
        Node("Restock", (258, -8), (172, 60), [cc.sprite("button.png", cc.SLICED), restock],
             [Node("Label", (0, 1), (100, 38), [cc.label("Restock", 26, line=30)], tint="14382c")], tint=GREEN)])


def market() -> Node:
    goods = [Item("Good", {"title": title, "price": price, "picture": frame(f"art/goods/{draw.__name__}.png")})
             for draw, (title, price) in GOODS.items()]
    stall = cc.script(STALL_SCRIPT, ware=asset(WARE), shelf=Named("Shelf"), coins=Named("Coins"), stock=Named("Stock"),
                      purse=PURSE, goods=goods)
    firefly = cc.sprite(asset(f"{FIREFLY}/firefly_0.png"), _sizeMode=2, _isTrimmedMode=False, _atlas=asset(FIREFLY))
    coins = [cc.label(str(PURSE), 36, FONT, cc.CLAMP, align=0), cc.widget(cc.TOP | cc.RIGHT, 16, 12)]
    return _canvas([
        Node("Motes", (-235, -160), components=[cc.particles(MOTES, "art/mote.png")]),
        *(Node(name, (x, 10), (20, 420), [cc.sprite("beam.png", cc.SLICED)], tint="c8b4b4")
          for name, x in [("Left Post", -366), ("Right Post", 366)]),
        Node("Panel", (126, -14), (450, 352), [cc.sprite("panel.png", cc.SLICED)],
             [Node("Shelf", box=SHELF, components=[cc.grid(SHELF, CARD, 10, 6)])]),
        _counter(),
        Node("Shopkeeper", (-246, -188), (304, 311), [cc.skeleton(KNIGHT, "LV1", "idle")], scale=0.78),
        _lantern("Left Lantern", (-312, 190), 1),
        _lantern("Right Lantern", (-146, 192), 0.85),
        Node("Awning", (0, 206), (768, 64), [cc.sprite("awning.png", cc.TILED)]),
        Node("Firefly", FLIGHT_START, (44, 36), [firefly, cc.animation("fly")]),
        Node("Title", (0, 280), (440, 60), [cc.label("Marshlight Night Market", 36, line=44), cc.outline("7a2c34", 3)],
             tint=CREAM),
        Node("Coins", (344, 280), (88, 48), coins, [Node("Coin", (-68, 0), (40, 40), [cc.sprite("coin.png")])]),
    ], stall)


def closed() -> Node:
    words = Node("Words", (0, -29), (200, 46), [cc.label("Back at dusk", 30, line=36), cc.outline(BROWN, 2)],
                 tint=CREAM)
    sign = cc.sprite("closed_sign.png", _sizeMode=2, _isTrimmedMode=False)
    return _canvas([Node("Sign", (0, 30), (260, 170), [sign], [words])], tint="dcdcf0")


def ware() -> Node:
    """The icon shows its untrimmed picture, so that wares of any shape keep their proportions."""
    return Node("Ware", box=CARD, components=[
        cc.sprite("card.png", cc.SLICED), cc.button("Ware", cc.ZOOM, cc.click("Ware", WARE_SCRIPT, "buy")),
        cc.script(WARE_SCRIPT, icon=Named("Icon"), title=Named("Title"), price=Named("Price")),
        cc.audio(CHIME), cc.animation("appear", "sold"),
    ], children=[
        Node("Icon", (0, 25), (92, 92), [cc.sprite("goods/lantern.png", _isTrimmedMode=False)]),
        Node("Title", (0, -29), (112, 22), [cc.label("Bog Lantern", 16, overflow=cc.SHRINK, line=20)], tint=BROWN),
        Node("Coin", (-19, -57), (20, 20), [cc.sprite("coin.png")]),
        Node("Price", (-5, -57), (28, 24), [cc.label("25", 24, FONT, align=0)], anchor=(0, 0.5))])
