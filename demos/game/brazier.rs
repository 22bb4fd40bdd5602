//! A brazier. A shaft of light marks it until the knight reaches it and lights its fire.

use marshlight::prelude::*;

use super::art::{Art, MOONLIGHT};
use super::effects;

/// The fire's position, relative to the brazier's foot.
const COALS_OFFSET: Vec3 = vec3(0.0, 1.45, 0.0);

pub struct Brazier {
    pub foot: Vec3,
    /// The centre of the area where this brazier's wave of enemies spawns.
    pub arena: Vec3,
    pub is_lit: bool,
    coals: SceneNode,
    beacon: VolumeLightNode,
}

impl Brazier {
    pub fn new(art: &Art, stage: &SceneNode, foot: Vec3, arena: Vec3) -> Self {
        let coals = stage.add_empty();
        let beacon = coals.add_volume_light();
        coals.set_position(foot + COALS_OFFSET);
        beacon.set_name("beacon");
        beacon.set_scale([0.8, 2.6, 0.8]);
        beacon.edit_shaft(|shaft| {
            shaft.slices = [4, 4];
            shaft.foot_color = MOONLIGHT * 0.4;
        });
        art.add_halo(&beacon, 2.2, MOONLIGHT * 0.7);
        Self { foot, arena, is_lit: false, coals, beacon }
    }

    /// Shows or hides the beacon, which tells the player that the brazier can be lit. A lit brazier never shows it.
    pub fn set_beacon_visible(&self, is_visible: bool) {
        self.beacon.set_visible(is_visible && !self.is_lit);
    }

    pub fn light(&mut self, art: &Art) {
        self.is_lit = true;
        self.beacon.set_visible(false);
        let flames = self.coals.add_particle_system(
            ShapeEmitter::ring([0.0; 3], 0.16, 0.3)
                .with_rate(45.0, 55.0)
                .with_speed(0.5, 1.1)
                .with_life_ms(500, 900)
                .with_size([0.8, 1.0], [1.2, 1.5])
                .with_color(Color::rgb(0.9, 0.25, 0.03), Color::rgb(0.9, 0.5, 0.1)),
        );
        flames.add_affector(GravityAffector::new([0.2, 2.4, 0.0]));
        flames.add_affector(ScaleAffector::new([-0.8, -0.8]));
        flames.add_affector(FadeAffector::new(Color::rgb(0.1, 0.0, 0.0), 500));
        flames.set_material(art.glow.clone());
        art.add_halo(&self.coals, 4.5, Color::rgb(0.55, 0.24, 0.06)).set_position([0.0, 0.4, -0.5]);
        effects::burst(art, &self.coals, Vec3::zero(), Color::rgb(1.0, 0.6, 0.15), 50);
    }
}
