//! The director: a stack of scenes, transitions between them, and a timer that waits while its scene is covered.

use marshlight::prelude::*;

fn main() -> marshlight::Result<()> {
    marshlight::launch(run(Device::builder().title("Scenes").size(800, 640).multisampling(4)))
}

pub async fn run(builder: DeviceBuilder) -> marshlight::Result<()> {
    let device = builder.build()?;
    let driver = device.video_driver();
    let manager = device.scene_manager();
    manager.sprite_frames().add_file("media/game.plist")?;
    let director = manager.director();
    director.layer().set_design_resolution([800.0, 640.0], FitPolicy::ShowAll);
    director.run(&title_scene(&manager)?);

    while device.next_frame().await {
        driver.begin_scene(Color::BLACK)?;
        manager.draw_all()?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: `director.set_shows_statistics(true)`.
}

fn title_scene(manager: &SceneManager) -> marshlight::Result<SceneNode> {
    let scene = new_scene(manager, "Marshlight")?;
    scene.add_sprite(&manager.sprite_frames().frame("hero")?).set_position([400.0, 380.0]);
    add_button(manager, &scene, "Play", 250.0, |manager| {
        // The title is replaced, so it is cleaned up and destroyed.
        manager.director().replace(&game_scene(manager)?, Transition::fade(800, Color::WHITE));
        Ok(())
    })?;
    add_button(manager, &scene, "Quit", 160.0, |manager| {
        manager.director().end();
        Ok(())
    })?;
    Ok(scene)
}

fn game_scene(manager: &SceneManager) -> marshlight::Result<SceneNode> {
    let scene = new_scene(manager, "Counting")?;
    let counter = scene.add_label("0", &manager.font("media/title.fnt")?.with_size(90.0));
    let mut count = 0;
    counter.set_position([400.0, 380.0]);
    // The timer belongs to the label: it waits while the label is paused, and ends with the label.
    manager.scheduler().schedule(&counter, "count", Timing::every(500), move |tick| {
        count += 1;
        if let Some(counter) = tick.node().and_then(SceneNode::downcast::<Label>) {
            counter.set_text(&count.to_string());
        }
    });
    add_button(manager, &scene, "Pause", 250.0, |manager| {
        // The game is covered, not replaced, so it goes on from where it was.
        let menu = new_scene(manager, "Paused")?;
        manager.director().push(&menu, Transition::slide(500, Side::Top));
        add_button(manager, &menu, "Go on", 250.0, |manager| {
            manager.director().pop(Transition::slide(500, Side::Bottom));
            Ok(())
        })
    })?;
    Ok(scene)
}

/// A scene is an ordinary node. This one has a backdrop and a heading, and prints its lifecycle events.
fn new_scene(manager: &SceneManager, heading: &'static str) -> marshlight::Result<SceneNode> {
    let scene = manager.director().create_scene();
    scene
        .add_sprite(&SpriteFrame::whole(&manager.video_driver().texture("media/backdrop.jpg")?))
        .set_position([400.0, 320.0]);
    scene.add_label(heading, &manager.font("media/title.fnt")?.with_size(72.0)).set_position([400.0, 520.0]);
    manager
        .event_dispatcher()
        .add_to_node(&scene, Listener::lifecycle(move |stage, _| println!("{heading}: {stage:?}")));
    Ok(scene)
}

fn add_button(
    manager: &SceneManager,
    scene: &SceneNode,
    caption: &str,
    y: f32,
    press: fn(&SceneManager) -> marshlight::Result<()>,
) -> marshlight::Result<()> {
    let button = scene.add_sprite(&manager.sprite_frames().frame("button.png")?);
    button.set_mode(SpriteMode::Sliced { borders: [22.0; 4] });
    button.set_content_size([240.0, 72.0]);
    button.set_position([400.0, y]);
    button.set_tint(Color::rgb8(110, 200, 110));
    button.add_label(caption, &manager.font("media/title.fnt")?.with_size(36.0));
    let listener = Listener::touch(move |touch, dispatch| {
        let is_hit = dispatch.node().is_some_and(|button| button.hit_test(touch.position));
        if is_hit && touch.phase == TouchPhase::Ended {
            press(dispatch.scene()).unwrap_or_else(|error| eprintln!("{error}"));
        }
        is_hit
    });
    manager.event_dispatcher().add_to_node(&button, listener.swallowing());
    Ok(())
}
