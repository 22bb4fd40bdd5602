//! The level: the ruin's mesh, its lighting, its braziers and its gate.

use marshlight::prelude::*;

use super::art::{Art, MOONLIGHT};
use super::brazier::Brazier;

pub const START: Vec3 = vec3(0.0, 0.0, -8.5);
pub const GATE_STEP: Vec3 = vec3(0.0, 2.5, 16.2);
const GATE_CENTER: Vec3 = vec3(0.0, 4.7, 17.0);

struct BrazierSite {
    /// Where the brazier stands in the ruin's mesh.
    foot: Vec3,
    /// The centre of the open ground near it.
    arena: Vec3,
}

const BRAZIERS: [BrazierSite; 6] = [
    BrazierSite { foot: vec3(4.8, 0.0, 3.5), arena: vec3(1.5, 0.0, 0.5) },
    BrazierSite { foot: vec3(-4.8, 0.0, 3.5), arena: vec3(-1.5, 0.0, 0.5) },
    BrazierSite { foot: vec3(15.0, 0.0, -5.0), arena: vec3(14.5, 0.0, -7.0) },
    BrazierSite { foot: vec3(-13.0, 0.0, -11.0), arena: vec3(-14.0, 0.0, -12.0) },
    BrazierSite { foot: vec3(3.0, 2.5, 13.0), arena: vec3(0.5, 2.5, 12.5) },
    BrazierSite { foot: vec3(-3.0, 2.5, 13.0), arena: vec3(-0.5, 2.5, 12.5) },
];

pub struct Level {
    pub stage: SceneNode,
    /// The collision geometry: the ruin's floors and walls.
    pub walls: SceneNode,
    pub braziers: Vec<Brazier>,
}

impl Level {
    pub fn new(art: &Art, stage: &SceneNode) -> Self {
        // The dusk light is baked into the vertex colours. The mesh is lit as well, so that it receives dynamic
        // shadows. Irrlicht's kind of material is enough for that, and is much cheaper on a software renderer.
        let walls = stage.add_mesh(&art.ruins);
        walls.edit_materials(|materials| {
            for (material, buffer) in materials.iter_mut().zip(art.ruins.buffers()) {
                material.pbr = None;
                material.color_material = ColorMaterial::DiffuseAndAmbient;
                material.lighting = !art.is_low_quality || buffer.material_name() == Some("paving");
                material.casts_shadows = !art.is_low_quality;
                if art.is_low_quality {
                    material.sampler.filter = Filter::Bilinear;
                }
            }
        });
        art.scene.set_ambient_light(Color::rgb(0.46, 0.5, 0.72));
        let sun = stage.add_directional_light([-0.62, -0.72, 0.36], Color::rgb(0.78, 0.64, 0.42));
        sun.edit_light_data(|sun| sun.shadows = Some(Shadows::default().with_distance(32.0).with_resolution(1024)));
        stage.add_sky_dome(&art.sky);
        let braziers = BRAZIERS.iter().map(|site| Brazier::new(art, stage, site.foot, site.arena));
        Self { stage: stage.grab(), walls: walls.into(), braziers: braziers.collect() }
    }

    /// A random spawn point within `radius` of `center` on X and Z. It is on the same floor, has nothing above it, and
    /// passes `is_wanted`. If no such point is found, the result is `center`.
    pub fn random_spawn_point(&self, art: &Art, center: Vec3, radius: f32, is_wanted: impl Fn(Vec3) -> bool) -> Vec3 {
        let floor_at = |spot: Vec3| {
            let downward_ray = Ray::new(spot + vec3(0.0, 15.0, 0.0), spot - vec3(0.0, 1.0, 0.0));
            art.scene.cast_ray(downward_ray, &NodeFilter::under(&self.walls)).map(|hit| hit.point)
        };
        let offset = || art.random.range(-radius..radius);
        let mut spots = (0..50).filter_map(|_| floor_at(center + vec3(offset(), 0.0, offset())));
        spots.find(|&spot| (spot.y - center.y).abs() < 0.2 && is_wanted(spot)).unwrap_or(center)
    }

    /// Shows or hides the beacons of all unlit braziers.
    pub fn set_beacons_visible(&self, is_visible: bool) {
        for brazier in &self.braziers {
            brazier.set_beacon_visible(is_visible);
        }
    }

    /// Fills the gate with a swirl of particles.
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
        whirl.set_transform(Transform::new(GATE_CENTER, [90.0, 0.0, 0.0], [1.0; 3]));
        art.add_halo(&whirl, 8.5, Color::rgb(0.35, 0.7, 1.0));
    }
}
