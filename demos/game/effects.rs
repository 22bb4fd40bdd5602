//! One-shot visual effects. Each removes its own node when it ends.

use marshlight::Result;
use marshlight::prelude::*;

use super::art::{Art, pop_in};

/// Emits `count` sparks at once from `position`.
pub fn burst(art: &Art, parent: &SceneNode, position: Vec3, color: Color, count: usize) {
    let sparks = parent.add_particle_system(
        ShapeEmitter::sphere([0.0; 3], 0.3)
            .with_spread(80.0)
            .with_speed(2.5, 7.0)
            .with_life_ms(350, 750)
            .with_size([0.3, 0.3], [0.75, 0.75])
            .with_color(color, color.lerp(Color::WHITE, 0.4)),
    );
    sparks.add_affector(GravityAffector::new([0.0, -13.0, 0.0]));
    sparks.add_affector(FadeAffector::new(Color::BLACK, 300));
    sparks.set_material(art.glow.clone());
    sparks.set_position(position);
    sparks.set_seed(art.random.index(usize::from(u16::MAX)) as u64);
    sparks.set_emitting(false);
    sparks.burst(count);
    sparks.set_removes_itself(true);
}

/// Flashes a star at `position`, where an attack has hit.
pub fn impact(art: &Art, stage: &SceneNode, position: Vec3) -> Result<()> {
    let spot = stage.add_empty();
    spot.set_position(position);
    let star = art.add_sprite(&Art::add_cutout(&spot), "star.png", [0.0, 0.0])?;
    let flare = Action::scale_to(220, [2.6; 3]).alongside(Action::rotate_by(220, 70.0));
    star.add_animator(flare.alongside(Action::fade_out(220).eased(Ease::In(Curve::Cubic))));
    spot.add_animator(Action::delay(220).then(Action::remove_self()));
    Ok(())
}

/// Shows `text` at `position`, floating up and fading out.
pub fn caption(art: &Art, stage: &SceneNode, position: Vec3, text: &str) {
    let spot = stage.add_empty();
    spot.set_position(position);
    let label = art.add_heading(&Art::add_cutout(&spot), text, 72.0, [0.0, 0.0]);
    pop_in(&label, 0);
    label.add_animator(Action::delay(900).then(Action::fade_out(300)));
    spot.add_animator(Action::move_by(1200, [0.0, 1.3, 0.0]).then(Action::remove_self()));
}
