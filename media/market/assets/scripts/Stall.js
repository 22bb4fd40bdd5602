const Good = cc.Class({
    name: "Good",
    properties: { title: "", price: 0, picture: cc.SpriteFrame },
});

cc.Class({
    extends: cc.Component,
    properties: { ware: cc.Prefab, shelf: cc.Node, coins: cc.Node, stock: cc.Node, purse: 120, goods: [Good] },
});
