//! Listeners: drag the cards, of which the topmost takes the touch. Space sends them home.

use marshlight::prelude::*;

fn main() -> marshlight::Result<()> {
    marshlight::launch(run(Device::builder().title("Events").size(800, 640).multisampling(4)))
}

/// An event of our own. Listeners choose it by its type.
struct Dropped(String);

pub async fn run(builder: DeviceBuilder) -> marshlight::Result<()> {
    let device = builder.build()?;
    let (driver, scene) = (device.video_driver(), device.scene_manager());
    let layer = scene.add_sprite_layer();
    let frames = scene.sprite_frames();
    let dispatcher = scene.event_dispatcher();
    layer.set_design_resolution([800.0, 640.0], FitPolicy::ShowAll);
    layer.add_color_rect([800.0, 640.0], Color::WHITE).set_gradient(Color::rgb8(44, 130, 100), Color::rgb8(14, 62, 58));
    frames.add_file("media/game.plist")?;

    for (name, column) in ["heart", "star", "gem", "slime", "hero_idle"].into_iter().zip([-2.0f32, -1.0, 0.0, 1.0, 2.0])
    {
        let card = layer.add_sprite(&frames.frame("card.png")?);
        let home = [400.0 + column * 125.0, 320.0 - column * column * 16.0];
        let picture = card.add_sprite(&frames.frame(&format!("{name}.png"))?);
        picture.set_scale([72.0 / picture.content_size().x; 2]);
        card.set_name(name);
        card.set_transform(Transform::new(home, [0.0, 0.0, column * -10.0], [1.4; 3]));

        // The mouse acts as a finger. Touches reach the topmost node first, and this listener swallows those it claims.
        dispatcher.add_to_node(&card, Listener::touch(drag).swallowing());
        let go_home = Listener::keyboard(move |event, dispatch| {
            if let (Event::KeyDown(Key::Space), Some(card)) = (event, dispatch.node()) {
                card.remove_animators();
                card.add_animator(Action::move_to(500, home).eased(Ease::Out(Curve::Back)));
            }
        });
        dispatcher.add_to_node(&card, go_home);
    }

    // A listener with a fixed priority needs no node, and stays until it is removed.
    let message = layer.add_label("Drag a card", &scene.font("media/title.fnt")?);
    message.set_position([400.0, 560.0]);
    dispatcher.add_with_priority(
        1,
        Listener::custom(move |Dropped(name), _| message.set_text(&format!("You moved the {name}"))),
    );

    while device.next_frame().await {
        driver.begin_scene(Color::BLACK)?;
        scene.draw_all()?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: take away `.swallowing()`, and drag where two cards overlap.
}

/// Returning `true` as a touch begins claims it. Only then does the listener get the touch's moves and its end.
fn drag(touch: &Touch, dispatch: &Dispatch<'_>) -> bool {
    let Some((card, table)) = dispatch.node().and_then(|card| Some((card, card.parent()?))) else { return false };
    match touch.phase {
        TouchPhase::Began if !card.hit_test(touch.position) => return false,
        TouchPhase::Began => card.reorder(0),
        TouchPhase::Moved => {
            // A touch is in the window's pixels, and a position in the parent's points.
            if let Some(from) = table.window_to_node(touch.previous_position)
                && let Some(to) = table.window_to_node(touch.position)
            {
                card.translate(to - from);
            }
        }
        _ => dispatch.scene().post_event(Event::custom(Dropped(card.name()))),
    }
    true
}
