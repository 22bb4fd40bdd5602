//! The ruin: what is walked on, its light, its braziers and its gate.

use marshlight::prelude::*;

use super::art::{Art, MOONLIGHT};
use super::brazier::Brazier;

pub const START: Vec3 = vec3(0.0, 0.0, -8.5);
pub const GATE_STEP: Vec3 = vec3(0.0, 2.5, 16.2);
const GATE_MIDDLE: Vec3 = vec3(0.0, 4.7, 17.0);

/// The foot of each brazier in the model, and the middle of the open ground near it.
const BRAZIERS: [(Vec3, Vec3); 6] = [
    (vec3(4.8, 0.0, 3.5), vec3(1.5, 0.0, 0.5)),
    (vec3(-4.8, 0.0, 3.5), vec3(-1.5, 0.0, 0.5)),
    (vec3(15.0, 0.0, -5.0), vec3(14.5, 0.0, -7.0)),
    (vec3(-13.0, 0.0, -11.0), vec3(-14.0, 0.0, -12.0)),
    (vec3(3.0, 2.5, 13.0), vec3(0.5, 2.5, 12.5)),
    (vec3(-3.0, 2.5, 13.0), vec3(-0.5, 2.5, 12.5)),
];

pub struct Level {
    pub stage: SceneNode,
    /// All that stops a body.
    pub walls: SceneNode,
    pub braziers: Vec<Brazier>,
}

impl Level {
    pub fn new(art: &Art, stage: &SceneNode) -> Self {
        // The model has dusk baked into its vertices. Lighting it as well lets it catch the shadows of what moves.
        let walls = stage.add_mesh(&art.ruins);
        walls.edit_materials(|materials| {
            for (material, buffer) in materials.iter_mut().zip(art.ruins.buffers()) {
                material.color_material = ColorMaterial::DiffuseAndAmbient;
                material.lighting = !art.is_frugal || buffer.material_name() == Some("paving");
                material.casts_shadows = !art.is_frugal;
                if art.is_frugal {
                    material.sampler.filter = Filter::Bilinear;
                }
            }
        });
        art.scene.set_ambient_light(Color::rgb(0.46, 0.5, 0.72));
        let sun = stage.add_directional_light([-0.62, -0.72, 0.36], Color::rgb(0.78, 0.64, 0.42));
        sun.edit_light_data(|sun| sun.shadows = Some(Shadows::default().with_distance(32.0).with_resolution(1024)));
        stage.add_sky_dome(&art.sky);
        let braziers = BRAZIERS.iter().map(|&(foot, arena)| Brazier::new(art, stage, foot, arena));
        Self { stage: stage.grab(), walls: walls.into(), braziers: braziers.collect() }
    }

    /// A random place within `radius` of `middle` that is on the same floor, under the open sky, and `is_wanted`.
    pub fn free_spot(&self, art: &Art, middle: Vec3, radius: f32, is_wanted: impl Fn(Vec3) -> bool) -> Vec3 {
        let floor_at = |spot: Vec3| {
            let plumb_line = Ray::new(spot + vec3(0.0, 15.0, 0.0), spot - vec3(0.0, 1.0, 0.0));
            art.scene.cast_ray(plumb_line, &NodeFilter::under(&self.walls)).map(|hit| hit.point)
        };
        let offset = || art.random.range(-radius..radius);
        let mut spots = (0..50).filter_map(|_| floor_at(middle + vec3(offset(), 0.0, offset())));
        spots.find(|&spot| (spot.y - middle.y).abs() < 0.2 && is_wanted(spot)).unwrap_or(middle)
    }

    /// Fills the gate with a whirl of light.
    pub fn open_gate(&self, art: &Art) {
        let whirl = self.stage.add_particle_system(
            ShapeEmitter::ring([0.0; 3], 1.9, 0.2)
                .with_rate(110.0, 130.0)
                .with_speed(0.0, 0.05)
                .with_life_ms(900, 1700)
                .with_size([0.35, 0.35], [0.8, 0.8])
                .with_color(MOONLIGHT, Color::rgb(0.4, 0.3, 1.0)),
        );
        whirl.set_name("gate");
        whirl.set_particle_space(ParticleSpace::Local);
        whirl.add_affector(RotationAffector::new([0.0; 3], [0.0, 110.0, 0.0]));
        whirl.add_affector(AttractionAffector::new([0.0; 3], 0.9));
        whirl.add_affector(FadeAffector::new(Color::BLACK, 900));
        whirl.set_material(art.glow.clone());
        whirl.set_transform(Transform::new(GATE_MIDDLE, [90.0, 0.0, 0.0], [1.0; 3]));
        art.add_halo(&whirl, 8.5, Color::rgb(0.35, 0.7, 1.0));
    }
}
