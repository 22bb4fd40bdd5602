//! The `particleSystem` nodes of an `.irr` file.
//!
//! Their own attributes come first, then the emitter's, and then each affector's after its `Affector`. Irrlicht's
//! velocities are in units a millisecond. What it has no attribute for is in attributes of our own.

use cgmath::{InnerSpace, Zero};

use super::attributes::Entry;
use super::{Attributes, LoadContext};
use crate::base::{Color, Result, Vec3, births_in_a_frame, vec3};
use crate::nodes::{
    AttractionAffector, FadeAffector, GravityAffector, IParticleAffector, Particle, ParticleSpace, ParticleSystem,
    ParticleSystemNode, RotationAffector, ScaleAffector, ShapeEmitter,
};

/// Against the limit, a system's particles count again for each so many affectors, which all work on all of them.
const AFFECTORS_A_COUNT: usize = 8;

/// Holds the place of an unknown affector, or of the unknown attributes of the affector before it.
#[derive(Clone)]
pub(super) struct KeptAffector(pub(super) Vec<Entry>);

impl IParticleAffector for KeptAffector {
    fn affect(&mut self, _: &mut [Particle], _: f32) {}

    fn create_clone(&self) -> Box<dyn IParticleAffector> {
        Box::new(self.clone())
    }
}

/// Each part is read on its own, because they use the same names.
pub(super) fn create(context: &LoadContext<'_>, all: &Attributes) -> Result<ParticleSystemNode> {
    let part = |entries: &[Entry]| Attributes { entries: entries.to_vec(), line: all.line, arrays: Vec::new() };
    let (head, tail) = all.entries.split_at(affectors_start(all));
    let own = part(head);
    let node = system(context, &own, tail.iter().filter(|entry| starts_affector(entry)).count())?;
    head.iter().zip(own.entries).for_each(|(entry, read)| entry.is_used.set(read.is_used.get()));

    for entries in tail.chunk_by(|_, next| !starts_affector(next)) {
        let block = part(entries);
        add_affector(context, &node, &block)?;
        let unknown = block.into_unused().entries;
        if !unknown.is_empty() {
            node.add_affector(KeptAffector(unknown));
        }
    }
    tail.iter().for_each(|entry| entry.is_used.set(true));
    Ok(node)
}

/// The index of the first affector's attributes, which go on to the end.
pub(super) fn affectors_start(all: &Attributes) -> usize {
    all.entries.iter().position(starts_affector).unwrap_or(all.entries.len())
}

fn system(context: &LoadContext<'_>, own: &Attributes, affector_count: usize) -> Result<ParticleSystemNode> {
    let shape = shape(context, own)?;
    let is_emitting = shape.is_some() && own.get_or("Emitting", true)?;
    let emitter = emitter(shape.unwrap_or_else(ShapeEmitter::point), own)?;

    let seconds = (f64::from(emitter.life_ms[1]) + ParticleSystem::STEP_MS as f64) / 1000.0;
    let rate = emitter.rate[0].max(emitter.rate[1]);
    let crowd = (f64::from(rate) * seconds).ceil() as usize;
    let most = own.get::<f64>("MaxParticles")?.map_or(crowd.max(ParticleSystem::DEFAULT_MAX), |most| most as usize);
    let triangles_each = 2 * affector_count.div_ceil(AFFECTORS_A_COUNT).max(1);
    let mean_life_ms = f64::from(emitter.life_ms[0].midpoint(emitter.life_ms[1]));
    let births = births_in_a_frame(rate, mean_life_ms, most, ParticleSystem::STEP_MS);
    context.admit_triangles(crowd.min(most).max(births).saturating_mul(triangles_each) as u64)?;

    let node = context.scene().add_particle_system(emitter);
    node.set_emitting(is_emitting);
    node.set_max_particles(most);
    node.set_particle_space(if own.get_or("GlobalParticles", true)? {
        ParticleSpace::World
    } else {
        ParticleSpace::Local
    });
    node.set_removes_itself(own.get_or("RemovesItself", false)?);
    Ok(node)
}

fn starts_affector(entry: &Entry) -> bool {
    entry.name.eq_ignore_ascii_case("Affector")
}

fn shape(context: &LoadContext<'_>, own: &Attributes) -> Result<Option<ShapeEmitter>> {
    let name = own.text("Emitter").unwrap_or_default().trim();
    let (center, radius) = (own.get_or("Center", Vec3::zero())?, own.get_or("Radius", 1.0)?);
    Ok(Some(match &*name.to_lowercase() {
        "" => return Ok(None),
        "point" => ShapeEmitter::point(),
        "box" => {
            let half = own.get_or("Box", vec3(1.0, 1.0, 1.0))?;
            ShapeEmitter::cuboid(center - half, center + half)
        }
        "sphere" => ShapeEmitter::sphere(center, radius),
        "ring" => ShapeEmitter::ring(center, radius, own.get_or("RingThickness", 0.0)?),
        "cylinder" => {
            let make = if own.get_or("OutlineOnly", false)? { ShapeEmitter::tube } else { ShapeEmitter::cylinder };
            make(center, own.get_or("Normal", Vec3::unit_y())?, radius, own.get_or("Length", 1.0)?)
        }
        "mesh" | "animatedmesh" => {
            match Some(context.mesh_of(own)?).filter(|mesh| mesh.file().is_some() || mesh.triangle_count() > 0) {
                Some(mesh) => {
                    context.admit_triangles(mesh.triangle_count() as u64)?;
                    ShapeEmitter::mesh(&mesh)
                }
                None => {
                    context.warn("mesh emitters that name no Mesh emit from a point".to_owned());
                    ShapeEmitter::point()
                }
            }
        }
        _ => {
            ["Emitter", "Center", "Radius"].into_iter().for_each(|name| own.leave_unused(name));
            context.warn(format!("emitters of type {name:?} are kept, but emit from a point"));
            ShapeEmitter::point()
        }
    }))
}

fn emitter(shape: ShapeEmitter, own: &Attributes) -> Result<ShapeEmitter> {
    let pair = |name: &str, [least, most]: [f32; 2]| -> Result<_> {
        Ok((own.get_or(&format!("Min{name}"), least)?, own.get_or(&format!("Max{name}"), most)?))
    };
    let velocity = own.get_or("Direction", vec3(0.0, 0.03, 0.0))? * 1000.0;
    let (rate, speed) = (pair("ParticlesPerSecond", shape.rate)?, pair("Speed", [velocity.magnitude(); 2])?);
    let (angle, spin) = (pair("StartAngle", shape.angle)?, pair("Spin", shape.spin)?);
    // Before Irrlicht 1.5 a system had one size for all.
    let size = vec3(own.get_or("ParticleWidth", 5.0)?, own.get_or("ParticleHeight", 5.0)?, 0.0);
    let shape = if own.get_or("UseNormalDirection", false)? { shape } else { shape.with_direction(velocity) };
    Ok(shape
        .with_rate(rate.0, rate.1)
        .with_speed(speed.0, speed.1)
        .with_angle(angle.0, angle.1)
        .with_spin(spin.0, spin.1)
        .with_spread(own.get_or("MaxAngleDegrees", 0.0)?)
        .with_life_ms(time_ms(own, "MinLifeTime", 2000.0)?, time_ms(own, "MaxLifeTime", 4000.0)?)
        .with_size(own.get_or("MinStartSize", size)?.truncate(), own.get_or("MaxStartSize", size)?.truncate())
        .with_color(own.get_or("MinStartColor", Color::BLACK)?, own.get_or("MaxStartColor", Color::WHITE)?))
}

fn add_affector(context: &LoadContext<'_>, node: &ParticleSystemNode, own: &Attributes) -> Result<()> {
    let name = own.text("Affector").unwrap_or_default().trim();
    match &*name.to_lowercase() {
        "gravity" => node.add_affector(match own.get::<Vec3>("Acceleration")? {
            Some(acceleration) => GravityAffector::new(acceleration),
            None => GravityAffector::settling(
                own.get_or("Gravity", vec3(0.0, -0.03, 0.0))? * 1000.0,
                time_ms(own, "TimeForceLost", 1000.0)?,
            ),
        }),
        "fadeout" => node.add_affector(FadeAffector::new(
            own.get_or("TargetColor", Color::TRANSPARENT)?,
            time_ms(own, "FadeOutTime", 1000.0)?,
        )),
        "scale" => {
            node.add_affector(ScaleAffector::new([own.get_or("ScaleToWidth", 1.0)?, own.get_or("ScaleToHeight", 1.0)?]))
        }
        "rotate" => node.add_affector(RotationAffector::new(
            own.get_or("PivotPoint", Vec3::zero())?,
            own.get_or("Speed", vec3(5.0, 5.0, 5.0))?,
        )),
        "attract" => {
            let speed = own.get_or("Speed", 1.0)? * if own.get_or("Attract", true)? { 1.0 } else { -1.0 };
            let axes = [own.get_or("AffectX", true)?, own.get_or("AffectY", true)?, own.get_or("AffectZ", true)?];
            node.add_affector(AttractionAffector::new(own.get_or("Point", Vec3::zero())?, speed).with_axes(axes));
        }
        "none" => own.leave_unused("Affector"),
        _ => {
            own.leave_unused("Affector");
            context.warn(format!("particle affectors of type {name:?} are kept, but do nothing"));
        }
    }
    Ok(())
}

fn time_ms(own: &Attributes, name: &str, default: f64) -> Result<u32> {
    own.get_or(name, default).map(|time_ms| time_ms as u32)
}
