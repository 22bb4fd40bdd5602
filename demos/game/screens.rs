//! The title screen, the pause menu and the two endings. Each is a 2D scene for the director to run.

use marshlight::Result;
use marshlight::prelude::*;

use super::Command;
use super::art::{Art, INK, add_anchor, bob, pop_in};
use super::camera::add_camera;
use super::controls::add_hints;
use super::enemy::Enemy;
use super::hero::Hero;
use super::level::Level;
use super::menu::{MenuItem, add_menu, on_escape};
use super::waves::{DARTER, SLIME, WAVES, WISP};
use super::world::{Outcome, Status};

/// Makes the title screen, and fills `stage` with its 3D backdrop.
pub fn title(art: &Art, stage: &SceneNode) -> Result<SceneNode> {
    add_title_backdrop(art, stage)?;
    let screen = art.scene.director().create_scene();
    let top = add_anchor(&screen, [0.5, 1.0]);
    let bottom = add_anchor(&screen, [0.5, 0.0]);
    art.add_heading(&top, "The Moon Gate", 84.0, [0.0, -72.0]).add_animator(bob(8.0, 1400));
    art.add_text(&top, "Light six fires, beat what they wake, and go through the gate.", 20.0, [0.0, -132.0]);
    add_menu(art, &bottom, 170.0, &[MenuItem::new("Play", Command::Play), MenuItem::new("Quit", Command::Quit)])?;
    add_hints(art, &bottom)?;
    Ok(screen)
}

fn add_title_backdrop(art: &Art, stage: &SceneNode) -> Result<()> {
    let mut level = Level::new(art, stage);
    for brazier in &mut level.braziers {
        brazier.light(art);
    }
    level.open_gate(art);
    let mut hero = Hero::new(art, &level, vec3(-2.3, 0.0, -8.0))?;
    for &gear in WAVES[..2].iter().flat_map(|wave| wave.prizes) {
        hero.equip(gear)?;
    }
    for (enemy_type, position) in
        [(&SLIME, vec3(2.3, 0.0, -8.2)), (&DARTER, vec3(4.6, 0.0, -3.5)), (&WISP, vec3(0.0, 1.0, -1.0))]
    {
        Enemy::new(art, &level, enemy_type, position, &hero.node).retreat(Vec3::zero())?;
    }
    add_camera(stage, vec3(0.0, 2.3, -15.0), vec3(0.0, 2.0, -5.0));
    Ok(())
}

pub fn pause(art: &Art) -> Result<SceneNode> {
    let screen = art.scene.director().create_scene();
    add_overlay(&screen, INK.with_alpha(0.55));
    let panel = add_panel(art, &screen, 0.5, "Paused", 0)?;
    add_menu(
        art,
        &panel,
        50.0,
        &[
            MenuItem::new("Resume", Command::Resume),
            MenuItem::new("Restart", Command::Play),
            MenuItem::new("Title", Command::ShowTitle),
        ],
    )?;
    add_hints(art, &add_anchor(&screen, [0.5, 0.0]))?;
    on_escape(art, &screen, &[GamepadButton::Start, GamepadButton::East], Command::Resume);
    Ok(screen)
}

pub fn ending(art: &Art, outcome: Outcome, status: &Status) -> Result<SceneNode> {
    let screen = art.scene.director().create_scene();
    let heading = if outcome == Outcome::Won {
        flash(&screen, Color::WHITE, 700);
        "You win!"
    } else {
        let overlay = add_overlay(&screen, Color::rgba(0.2, 0.0, 0.08, 0.0));
        overlay.add_animator(Action::fade_to(900, 0.4));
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
    add_menu(
        art,
        &panel,
        -30.0,
        &[MenuItem::new("Play again", Command::Play), MenuItem::new("Title", Command::ShowTitle)],
    )?;
    on_escape(art, &screen, &[GamepadButton::East], Command::ShowTitle);
    Ok(screen)
}

/// Covers the window with a colour that fades away.
pub fn flash(screen: &SceneNode, color: Color, duration_ms: u64) {
    add_overlay(screen, color).add_animator(Action::fade_out(duration_ms).then(Action::remove_self()));
}

fn add_overlay(screen: &SceneNode, color: Color) -> ColorRectNode {
    // The overlay is larger than any window, because the window may be resized while it shows.
    let overlay = screen.add_color_rect([10_000.0; 2], color);
    overlay.set_anchor([0.5, 0.5]);
    overlay.set_normalized_position([0.5, 0.5]);
    overlay
}

/// Adds a panel with a heading, which pops in after `delay_ms`. `x_fraction` is its position as a fraction of the
/// window's width.
fn add_panel(art: &Art, screen: &SceneNode, x_fraction: f32, heading: &str, delay_ms: u64) -> Result<SpriteNode> {
    let panel = art.add_nine_slice(&add_anchor(screen, [x_fraction, 0.5]), "panel.png", [320.0, 330.0], 28.0)?;
    art.add_heading(&panel, heading, 64.0, [0.0, 140.0]).add_animator(bob(6.0, 900));
    pop_in(&panel, delay_ms);
    Ok(panel)
}
