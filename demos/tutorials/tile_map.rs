//! A Tiled map that scrolls with its hero. W, A, S and D walk; tiles that the map calls solid are in the way.

use marshlight::prelude::*;

fn main() -> marshlight::Result<()> {
    marshlight::launch(run(Device::builder().title("Tile map").size(800, 640).multisampling(4)))
}

const POINTS_PER_SECOND: f32 = 110.0;

pub async fn run(builder: DeviceBuilder) -> marshlight::Result<()> {
    let device = builder.build()?;
    let driver = device.video_driver();
    let scene = device.scene_manager();
    let input = device.input();
    let layer = scene.add_sprite_layer();
    let frames = scene.sprite_frames();
    // The height is fixed, so a wider window shows more of the island.
    layer.set_design_resolution([800.0, 640.0], FitPolicy::FixedHeight);
    let walk = frames.load_animations("media/game_animations.plist")?.animations["walk"].clone();

    // The map's tile layers are its children, at local z 0, 1 and so on. A point such as "start" is only data.
    let map = layer.add_tile_map("media/island.tmx")?;
    let hero = map.add_sprite(&frames.frame("hero")?);
    hero.set_anchor([0.5, 0.05]);
    hero.set_scale([0.45, 0.45]);
    hero.set_local_z(2);
    hero.set_position(map.object("start").map_or(map.content_box().center(), |start| start.rect.center()));
    map.add_animator(Action::follow(&hero, map.content_box()));

    // An update runs once a frame, before the animators. So the map follows the hero with no lag.
    scene.scheduler().schedule_update(&hero, 0, move |tick| {
        let Some(hero) = tick.node().and_then(SceneNode::downcast::<Sprite>) else { return };
        let axis = |more, less| f32::from(input.is_key_down(more)) - f32::from(input.is_key_down(less));
        let way = vec2(axis(Key::D, Key::A), axis(Key::W, Key::S));
        if way.is_zero() {
            return hero.remove_animators();
        }
        if hero.animators().is_empty() {
            hero.add_animator(Action::animate(&walk).forever());
        }
        hero.set_flip_x(way.x < 0.0 || (way.x == 0.0 && hero.flips().0));
        // One axis at a time, so that the hero slides along walls.
        let step = way.normalize() * POINTS_PER_SECOND * tick.seconds().min(0.1);
        for part in [vec2(step.x, 0.0), vec2(0.0, step.y)] {
            if hero
                .parent()
                .and_then(|map| map.downcast())
                .is_some_and(|map| is_open(&map, hero.position().truncate() + part))
            {
                hero.translate(part);
            }
        }
    });

    while device.next_frame().await {
        driver.begin_scene(Color::BLACK)?;
        scene.draw_all()?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: have the hero pick flowers, with `layer.set_tile(column, row, None)`.
}

fn is_open(map: &TileMapNode, point: Vec2) -> bool {
    map.cell_at(point).is_some_and(|(column, row)| {
        let mut tiles = map.layers().into_iter().filter_map(|layer| layer.tile_at(column, row));
        tiles.all(|tile| !map.tile_properties(tile.gid).contains_key("solid"))
    })
}
