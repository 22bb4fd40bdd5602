//! Spine: one skeleton, four outfits, and knights who mix them slot by slot.

use marshlight::prelude::*;

fn main() -> marshlight::Result<()> {
    marshlight::launch(run(Device::builder().title("Dress up").size(800, 640).multisampling(4)))
}

const OUTFITS: [&str; 4] = ["LV1", "LV2", "LV3", "LV4"];
/// The slots that each number key changes.
const WARDROBE: [(Key, &[&str]); 5] = [
    (Key::Digit1, &["helmet"]),
    (Key::Digit2, &["armor", "cape"]),
    (Key::Digit3, &["weapon"]),
    (Key::Digit4, &["shield"]),
    (Key::Digit5, &["boot-front", "boot-back"]),
];

pub async fn run(builder: DeviceBuilder) -> marshlight::Result<()> {
    let device = builder.build()?;
    let (driver, scene) = (device.video_driver(), device.scene_manager());
    let layer = scene.add_sprite_layer();
    let frames = scene.sprite_frames();
    layer.set_design_resolution([800.0, 640.0], FitPolicy::ShowAll);
    layer.add_sprite(&SpriteFrame::whole(&driver.texture("media/backdrop.jpg")?)).set_position([400.0, 320.0]);
    frames.add_file("media/game.plist")?;
    for y in [0.0, 370.0] {
        let ground = layer.add_sprite(&frames.frame("ground.png")?);
        ground.set_mode(SpriteMode::Tiled);
        ground.set_content_size([800.0, 64.0]);
        ground.set_position([400.0, y + 32.0]);
    }

    // The data is loaded once. What a knight wears and plays is his own.
    let data = scene.skeleton_data("media/knight.json")?;
    let add_knight = |skin: &str, position: [f32; 2], scale: f32, start_ms: u64| -> marshlight::Result<_> {
        let knight = layer.add_skeleton(&data);
        knight.set_position(position);
        knight.set_scale([scale, scale.abs()]); // A negative scale turns him round.
        knight.set_default_mix_ms(120);
        knight.set_skin(skin)?;
        knight.play(Play::new("walk").looping().starting_at_ms(start_ms))?;
        Ok(knight)
    };
    for (skin, column) in OUTFITS.into_iter().zip(0u8..) {
        add_knight(skin, [110.0 + 190.0 * f32::from(column), 428.0], 0.55, 170 * u64::from(column))?;
    }

    // A slot's own skin comes before the skeleton's. `attack` keys the weapon's attachment, and the outfit still holds.
    let hero = add_knight("LV1", [190.0, 56.0], 0.9, 0)?;
    hero.set_slot_skin("weapon", "LV2")?;
    for slot in ["boot-front", "boot-back", "shield"] {
        hero.set_slot_skin(slot, "LV4")?;
    }
    let rival = add_knight("LV3", [630.0, 56.0], -0.9, 300)?;
    rival.set_slot_skin("helmet", "LV2")?;
    rival.set_slot_skin("blade", "LV4")?; // A slot can also be named by its setup attachment.

    for (knight, delay_ms) in [(&hero, 1000), (&rival, 2000)] {
        scene.scheduler().schedule(knight, "attack", Timing::every(2000).after(delay_ms), |tick| {
            if let Some(knight) = tick.node().and_then(SceneNode::downcast::<Skeleton>) {
                _ = knight.play("attack").and_then(|()| knight.queue(Play::new("walk").looping()));
            }
        });
        // A follower stays on a bone, and the animation's own `hit` event says when to light the star on it.
        let star = knight.add_bone_follower("weapon-tip")?.add_sprite(&frames.frame("star.png")?);
        star.set_opacity(0.0);
        knight.on_event(move |_, event| {
            if matches!(event.kind, TrackEventKind::Key(key) if key.name == "hit") {
                star.set_opacity(1.0);
                star.add_animator(Action::fade_out(350));
            }
        });
    }

    let hint = layer.add_label("Keys 1 to 5 change his gear", &scene.font("media/title.fnt")?.with_size(26.0));
    hint.set_position([200.0, 22.0]);
    let mut worn = [0, 0, 1, 3, 3];
    let keys = Listener::keyboard(move |event, _| {
        for ((key, slots), outfit) in WARDROBE.iter().zip(&mut worn) {
            if *event == Event::KeyDown(*key) {
                *outfit = (*outfit + 1) % OUTFITS.len();
                for slot in *slots {
                    _ = hero.set_slot_skin(slot, OUTFITS[*outfit]);
                }
            }
        }
    });
    scene.event_dispatcher().add_with_priority(1, keys);

    while device.next_frame().await {
        driver.begin_scene(Color::BLACK)?;
        scene.draw_all()?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: `rival.set_shows_debug_lines(true)`, or aim his head with `drive_bone`.
}
