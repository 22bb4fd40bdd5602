//! The factory of `particleSystem` nodes.
//!
//! Irrlicht's velocities are in units per millisecond, and the engine's are per second.

use cgmath::{InnerSpace, Zero};

use super::saver::preserve_emitter_spellings;
use super::{UnknownAffector, affectors_start, starts_affector, steady_state_count, triangle_cost};
use crate::base::{Color, Result, Vec3, vec3};
use crate::irr::format::attributes::Entry;
use crate::irr::{Attributes, FromAttribute, LoadContext};
use crate::nodes::{
    AttractionAffector, FadeAffector, GravityAffector, ParticleSpace, ParticleSystem, ParticleSystemNode,
    RotationAffector, ScaleAffector, ShapeEmitter,
};

/// Creates a particle system. The emitter and each affector are read from their own slice of `all`, because they reuse
/// attribute names.
pub(crate) fn create(context: &LoadContext<'_>, all: &Attributes) -> Result<ParticleSystemNode> {
    let slice = |entries: &[&Entry]| Attributes {
        entries: entries.iter().copied().cloned().collect(),
        line: all.line,
        markup: Vec::new(),
    };
    let entries: Vec<_> = all.entries.iter().collect();
    let (head, tail) = entries.split_at(affectors_start(all));
    let attributes = slice(head);
    let node = create_system(context, &attributes, tail.iter().filter(|entry| starts_affector(entry)).count())?;
    // Reading marked the copy, so transfer the marks to the original attributes.
    for (entry, read) in head.iter().zip(attributes.entries) {
        entry.is_used.set(read.is_used.get());
        if let Some(usual) = read.canonical_text.into_inner() {
            _ = entry.canonical_text.set(usual);
        }
    }

    for entries in tail.chunk_by(|_, next| !starts_affector(next)) {
        let block = slice(entries);
        add_affector(context, &node, &block)?;
        let unknown = block.into_unused().entries.into_vec();
        if !unknown.is_empty() {
            node.add_affector(UnknownAffector(unknown));
        }
    }
    // What is unused among the affectors is preserved by the placeholders, and must not be preserved twice.
    for entry in tail {
        entry.is_used.set(true);
    }
    Ok(node)
}

fn create_system(
    context: &LoadContext<'_>,
    attributes: &Attributes,
    affector_count: usize,
) -> Result<ParticleSystemNode> {
    let shape = read_shape(context, attributes)?;
    let is_emitting = shape.is_some() && attributes.get_or("Emitting", true)?;
    let emitter = read_emitter(shape.unwrap_or_else(ShapeEmitter::point), attributes)?;

    preserve_emitter_spellings(&emitter, attributes);

    let default_max = steady_state_count(&emitter).max(ParticleSystem::DEFAULT_MAX);
    let max_particles =
        attributes.get::<f64>("MaxParticles")?.map_or(default_max, |max_particles| max_particles as usize);
    context.budget.add_triangles(triangle_cost(&emitter, max_particles, affector_count))?;

    let node = context.scene().add_particle_system(emitter);
    node.set_emitting(is_emitting);
    node.set_max_particles(max_particles);
    node.set_particle_space(if attributes.get_or("GlobalParticles", true)? {
        ParticleSpace::World
    } else {
        ParticleSpace::Local
    });
    node.set_removes_itself(attributes.get_or("RemovesItself", false)?);
    attributes.apply("ml:Seed", |Seed(seed)| node.set_seed(seed))?;
    Ok(node)
}

/// A random seed. It is parsed as an integer, because a float would not keep all 64 bits.
struct Seed(u64);

impl FromAttribute for Seed {
    const EXPECTED: &'static str = "a whole number of 64 bits";

    fn parse(text: &str) -> Option<Self> {
        text.trim().parse().ok().map(Self)
    }
}

/// An emitter of the shape that `Emitter` names, or `None` if the system has no emitter.
fn read_shape(context: &LoadContext<'_>, attributes: &Attributes) -> Result<Option<ShapeEmitter>> {
    let name = attributes.text("Emitter").unwrap_or_default().trim();
    let center = attributes.get_or("Center", Vec3::zero())?;
    let radius = attributes.get_or("Radius", 1.0)?;
    Ok(Some(match &*name.to_lowercase() {
        "" => return Ok(None),
        "point" => ShapeEmitter::point(),
        "box" => {
            let half = attributes.get_or("Box", vec3(1.0, 1.0, 1.0))?;
            ShapeEmitter::cuboid(center - half, center + half)
        }
        "sphere" => ShapeEmitter::sphere(center, radius),
        "ring" => ShapeEmitter::ring(center, radius, attributes.get_or("RingThickness", 0.0)?),
        "cylinder" => {
            let make =
                if attributes.get_or("OutlineOnly", false)? { ShapeEmitter::tube } else { ShapeEmitter::cylinder };
            make(center, attributes.get_or("Normal", Vec3::unit_y())?, radius, attributes.get_or("Length", 1.0)?)
        }
        "mesh" | "animatedmesh" => {
            let mesh = context.mesh_of(attributes)?;
            if mesh.file().is_some() || mesh.triangle_count() > 0 {
                context.budget.add_triangles(mesh.triangle_count() as u64)?;
                ShapeEmitter::mesh(&mesh)
            } else {
                context.warn("mesh emitters that name no Mesh emit from a point".to_owned());
                ShapeEmitter::point()
            }
        }
        _ => {
            for name in ["Emitter", "Center", "Radius"] {
                attributes.leave_unused(name);
            }
            context.warn(format!("emitters of type {name:?} are kept, but emit from a point"));
            ShapeEmitter::point()
        }
    }))
}

fn read_emitter(shape: ShapeEmitter, attributes: &Attributes) -> Result<ShapeEmitter> {
    let range = |name: &str, [min, max]: [f32; 2]| -> Result<[f32; 2]> {
        Ok([attributes.get_or(&format!("Min{name}"), min)?, attributes.get_or(&format!("Max{name}"), max)?])
    };
    let velocity = attributes.get_or("Direction", vec3(0.0, 0.03, 0.0))? * 1000.0;
    let [min_rate, max_rate] = range("ParticlesPerSecond", shape.rate)?;
    let [min_speed, max_speed] = range("Speed", [velocity.magnitude(); 2])?;
    let [min_angle, max_angle] = range("StartAngle", shape.angle)?;
    let [min_spin, max_spin] = range("Spin", shape.spin)?;
    // Before Irrlicht 1.5 a system had one size for all.
    let size = vec3(attributes.get_or("ParticleWidth", 5.0)?, attributes.get_or("ParticleHeight", 5.0)?, 0.0);
    let shape = if attributes.get_or("UseNormalDirection", false)? { shape } else { shape.with_direction(velocity) };
    Ok(shape
        .with_rate(min_rate, max_rate)
        .with_speed(min_speed, max_speed)
        .with_angle(min_angle, max_angle)
        .with_spin(min_spin, max_spin)
        .with_spread(attributes.get_or("MaxAngleDegrees", 0.0)?)
        .with_life_ms(time_ms(attributes, "MinLifeTime", 2000.0)?, time_ms(attributes, "MaxLifeTime", 4000.0)?)
        .with_size(
            attributes.get_or("MinStartSize", size)?.truncate(),
            attributes.get_or("MaxStartSize", size)?.truncate(),
        )
        .with_color(
            attributes.get_or("MinStartColor", Color::BLACK)?,
            attributes.get_or("MaxStartColor", Color::WHITE)?,
        ))
}

fn add_affector(context: &LoadContext<'_>, node: &ParticleSystemNode, attributes: &Attributes) -> Result<()> {
    let name = attributes.text("Affector").unwrap_or_default().trim();
    match &*name.to_lowercase() {
        "gravity" => node.add_affector(match attributes.get::<Vec3>("Acceleration")? {
            Some(acceleration) => GravityAffector::new(acceleration),
            None => GravityAffector::settling(
                attributes.get_or("Gravity", vec3(0.0, -0.03, 0.0))? * 1000.0,
                time_ms(attributes, "TimeForceLost", 1000.0)?,
            ),
        }),
        "fadeout" => node.add_affector(FadeAffector::new(
            attributes.get_or("TargetColor", Color::TRANSPARENT)?,
            time_ms(attributes, "FadeOutTime", 1000.0)?,
        )),
        "scale" => node.add_affector(ScaleAffector::new([
            attributes.get_or("ScaleToWidth", 1.0)?,
            attributes.get_or("ScaleToHeight", 1.0)?,
        ])),
        "rotate" => node.add_affector(RotationAffector::new(
            attributes.get_or("PivotPoint", Vec3::zero())?,
            attributes.get_or("Speed", vec3(5.0, 5.0, 5.0))?,
        )),
        "attract" => {
            let speed = attributes.get_or("Speed", 1.0)? * if attributes.get_or("Attract", true)? { 1.0 } else { -1.0 };
            let axes = [
                attributes.get_or("AffectX", true)?,
                attributes.get_or("AffectY", true)?,
                attributes.get_or("AffectZ", true)?,
            ];
            node.add_affector(
                AttractionAffector::new(attributes.get_or("Point", Vec3::zero())?, speed).with_axes(axes),
            );
        }
        "none" => attributes.leave_unused("Affector"),
        _ => {
            attributes.leave_unused("Affector");
            context.warn(format!("particle affectors of type {name:?} are kept, but do nothing"));
        }
    }
    Ok(())
}

fn time_ms(attributes: &Attributes, name: &str, default: f64) -> Result<u32> {
    attributes.get_or(name, default).map(|time_ms| time_ms as u32)
}
