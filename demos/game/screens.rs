//! The title, the pause menu and the two endings, each a scene of the director's.

use marshlight::Result;
use marshlight::prelude::*;

use super::Command;
use super::art::{Art, INK, bob, pin, pop_in};
use super::camera::add_camera;
use super::foe::Foe;
use super::hero::Hero;
use super::level::Level;
use super::menu::{add_menu, on_escape};
use super::waves::{DARTER, SLIME, WAVES, WISP};
use super::world::{Outcome, Status};

const CONTROLS: [(&str, &str); 4] = [("WASD", "move"), ("Space", "strike"), ("Shift", "dash"), ("Esc", "pause")];

/// Also fills `stage` with something to look at.
pub fn title(art: &Art, stage: &SceneNode) -> Result<SceneNode> {
    pose_the_cast(art, stage)?;
    let screen = art.scene.director().create_scene();
    let (top, bottom) = (pin(&screen, [0.5, 1.0]), pin(&screen, [0.5, 0.0]));
    art.add_heading(&top, "The Moon Gate", 84.0, [0.0, -72.0]).add_animator(bob(8.0, 1400));
    art.add_text(&top, "Light six fires, beat what they wake, and go through the gate.", 20.0, [0.0, -132.0]);
    add_menu(art, &bottom, 170.0, &[("Play", Command::Play), ("Quit", Command::Quit)])?;
    add_controls(art, &bottom)?;
    Ok(screen)
}

fn pose_the_cast(art: &Art, stage: &SceneNode) -> Result<()> {
    let mut level = Level::new(art, stage);
    level.braziers.iter_mut().for_each(|brazier| brazier.light(art));
    level.open_gate(art);
    let mut hero = Hero::new(art, &level, vec3(-2.3, 0.0, -8.0))?;
    WAVES[..2].iter().flat_map(|wave| wave.prizes).try_for_each(|&gear| hero.wear(gear))?;
    for (breed, position) in
        [(&SLIME, vec3(2.3, 0.0, -8.2)), (&DARTER, vec3(4.6, 0.0, -3.5)), (&WISP, vec3(0.0, 1.0, -1.0))]
    {
        Foe::new(art, &level, breed, position, &hero.node).stand_back(Vec3::zero())?;
    }
    add_camera(stage, vec3(0.0, 2.3, -15.0), vec3(0.0, 2.0, -5.0));
    Ok(())
}

pub fn pause(art: &Art) -> Result<SceneNode> {
    let screen = art.scene.director().create_scene();
    add_veil(&screen, INK.with_alpha(0.55));
    let panel = add_panel(art, &screen, 0.5, "Paused", 0)?;
    add_menu(
        art,
        &panel,
        50.0,
        &[("Resume", Command::Resume), ("Restart", Command::Play), ("Title", Command::ShowTitle)],
    )?;
    add_controls(art, &pin(&screen, [0.5, 0.0]))?;
    on_escape(art, &screen, Command::Resume);
    Ok(screen)
}

pub fn ending(art: &Art, outcome: Outcome, status: &Status) -> Result<SceneNode> {
    let screen = art.scene.director().create_scene();
    let heading = if outcome == Outcome::Won {
        flash(&screen, Color::WHITE, 700);
        "You win!"
    } else {
        let veil = add_veil(&screen, Color::rgba(0.2, 0.0, 0.08, 0.0));
        veil.add_animator(Action::fade_to(900, 0.4));
        "Slimed!"
    };
    let panel = add_panel(art, &screen, 0.74, heading, 700)?;
    let seconds = status.played_ms / 1000;
    let scores = [("star.png", format!("{}/{}", status.fires, WAVES.len())), ("coin_0.png", status.coins.to_string())];
    for ((icon, score), x) in scores.into_iter().zip([-88.0, 36.0]) {
        art.add_sprite(&panel, icon, [x, 70.0])?.set_content_size([40.0, 40.0]);
        art.add_heading(&panel, &score, 30.0, [x + 26.0, 70.0]).set_anchor([0.0, 0.5]);
    }
    art.add_heading(&panel, &format!("Time {}:{:02}", seconds / 60, seconds % 60), 26.0, [0.0, 28.0]);
    add_menu(art, &panel, -30.0, &[("Play again", Command::Play), ("Title", Command::ShowTitle)])?;
    on_escape(art, &screen, Command::ShowTitle);
    Ok(screen)
}

/// A row of keys and what they do, just above `bottom`.
pub fn add_controls(art: &Art, bottom: &SceneNode) -> Result<()> {
    for ((key, deed), x) in CONTROLS.into_iter().zip([-280.0, -115.0, 55.0, 215.0]) {
        let cap = art.add_plate(bottom, "button.png", [124.0, 54.0], 22.0)?;
        cap.set_transform(Transform::new([x, 28.0, 0.0], [0.0; 3], [0.6; 3]));
        cap.add_label(key, &Font::default().with_size(30.0)).set_tint(INK);
        art.add_text(bottom, deed, 19.0, [x + 44.0, 28.0]).set_anchor([0.0, 0.5]);
    }
    Ok(())
}

/// Covers the picture with a colour that fades away.
pub fn flash(screen: &SceneNode, color: Color, duration_ms: u64) {
    add_veil(screen, color).add_animator(Action::fade_out(duration_ms).then(Action::remove_self()));
}

fn add_veil(screen: &SceneNode, color: Color) -> ColorRectNode {
    // Larger than any window, which may be resized while it shows.
    let veil = screen.add_color_rect([10_000.0; 2], color);
    veil.set_anchor([0.5, 0.5]);
    veil.set_normalized_position([0.5, 0.5]);
    veil
}

/// `across` is a fraction of the window's width.
fn add_panel(art: &Art, screen: &SceneNode, across: f32, heading: &str, delay_ms: u64) -> Result<SpriteNode> {
    let panel = art.add_plate(&pin(screen, [across, 0.5]), "panel.png", [320.0, 330.0], 28.0)?;
    art.add_heading(&panel, heading, 64.0, [0.0, 140.0]).add_animator(bob(6.0, 900));
    pop_in(&panel, delay_ms);
    Ok(panel)
}
