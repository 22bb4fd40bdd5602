//! A Cocos Creator project, with Rust in place of its scripts. Click a ware to buy it, and Restock for more.

use marshlight::Result;
use marshlight::prelude::*;

/// Stands in for `scripts/Stall.js`, which is on the scene's Canvas.
struct Stall {
    ware: Handle<Asset>,
    goods: Vec<Properties>,
    shelf: WeakNode,
    coins: WeakNode,
    stock: WeakNode,
    purse: f32,
}

impl IScript for Stall {
    /// The properties are those that were set in the editor, with nodes and assets ready to use.
    fn create(_: &SceneNode, saved: &Properties) -> Result<Self> {
        let stall = Self {
            ware: saved.asset("ware")?,
            goods: saved.objects("goods").cloned().collect(),
            shelf: saved.node("shelf")?,
            coins: saved.node("coins")?,
            stock: saved.node("stock")?,
            purse: saved.number("purse")?,
        };
        stall.restock()?;
        Ok(stall)
    }

    fn update(&mut self, _: &SceneNode, _: f32) -> Result<()> {
        // What the scene holds are ordinary nodes.
        if let Some(coins) = self.coins.upgrade().and_then(|node| node.downcast::<Label>()) {
            coins.set_text(&self.purse.to_string());
        }
        if let Some((stock, shelf)) =
            self.stock.upgrade().and_then(|node| node.downcast::<Sprite>()).zip(self.shelf.upgrade())
        {
            stock.set_fill(shelf.children().len() as f32 / self.goods.len() as f32);
        }
        Ok(())
    }

    /// The button's click event names this script, and the handler `restock`.
    fn on_call(&mut self, _: &SceneNode, _: &Call) -> Result<()> {
        self.purse += 50.0;
        self.restock()
    }
}

impl Stall {
    /// One prefab, many times. The shelf's Layout puts them in a grid.
    fn restock(&self) -> Result<()> {
        let Some(shelf) = self.shelf.upgrade() else { return Ok(()) };
        shelf.remove_children();
        for good in &self.goods {
            shelf.add_prefab(&self.ware)?.with_script_mut(|ware: &mut Ware| ware.show(good))??;
        }
        Ok(())
    }
}

/// Stands in for `scripts/Ware.js`, which is on the prefab's root.
struct Ware {
    parts: Properties,
    /// `None` once it is sold.
    price: Option<f32>,
}

impl Ware {
    fn show(&mut self, good: &Properties) -> Result<()> {
        let price = *self.price.insert(good.number("price")?);
        self.set("icon", "cc.Sprite", "spriteFrame", good.get("picture").clone())?;
        self.set("title", "cc.Label", "string", good.get("title").clone())?;
        self.set("price", "cc.Label", "string", price.into())
    }

    /// Sets a property of a child's component, like `this.icon.getComponent(cc.Sprite).spriteFrame = value`.
    fn set(&self, part: &str, class: &str, property: &str, value: marshlight::creator::Value) -> Result<()> {
        let component = self.parts.node(part)?.upgrade().and_then(|node| node.component(class));
        component.map_or(Ok(()), |component| component.set(property, value))
    }
}

impl IScript for Ware {
    fn create(_: &SceneNode, saved: &Properties) -> Result<Self> {
        Ok(Self { parts: saved.clone(), price: None })
    }

    fn on_call(&mut self, node: &SceneNode, call: &Call) -> Result<()> {
        let canvas = node.sprite_layer().and_then(|layer| layer.find_by_name("Canvas"));
        match (call.handler.as_str(), self.price, canvas) {
            ("buy", Some(price), Some(canvas))
                if canvas.with_script_mut(|stall: &mut Stall| stall.purse >= price)? =>
            {
                canvas.with_script_mut(|stall: &mut Stall| stall.purse -= price)?;
                self.price = None;
                node.play_audio()?;
                node.play_clip("sold")?;
            }
            // A frame event at the end of that clip.
            ("gone", ..) => node.remove(),
            _ => {}
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    marshlight::launch(run(Device::builder().title("Prefabs").size(800, 640)))
}

pub async fn run(builder: DeviceBuilder) -> Result<()> {
    let device = builder.build()?;
    let (driver, scene) = (device.video_driver(), device.scene_manager());

    // The same line opens the project's library/, or a folder that `marshlight build` made of it.
    let assets = scene.open_assets("media/market")?;
    assets.register_script::<Stall>("Stall");
    assets.register_script::<Ware>("Ware");
    assets.add_scene("Market")?;

    while device.next_frame().await {
        driver.begin_scene(Color::BLACK)?;
        scene.draw_all()?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: hand `assets.add_scene("Closed")?` to the director when the shelf is empty.
}
