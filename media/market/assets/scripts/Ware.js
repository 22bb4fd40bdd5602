cc.Class({
    extends: cc.Component,
    properties: { icon: cc.Node, title: cc.Node, price: cc.Node },
});
