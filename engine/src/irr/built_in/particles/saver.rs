//! The saver of particle systems. It writes Irrlicht's attributes in Irrlicht's order, and others only for what those
//! cannot express.

use std::any::Any;

use cgmath::Zero;

use super::{UnknownAffector, starts_affector, triangle_cost};
use crate::base::{Color, Error, Result, Vec3};
use crate::irr::format::values::{Color8, Enum};
use crate::irr::metadata::SaveMetadata;
use crate::irr::{Attributes, SaveContext};
use crate::nodes::{
    AttractionAffector, EmitterShape, FadeAffector, GravityAffector, ParticleSpace, ParticleSystemNode, Pull,
    RotationAffector, ScaleAffector, ShapeEmitter,
};

pub(crate) fn save(context: &SaveContext<'_>, node: &ParticleSystemNode, attributes: &mut Attributes) -> Result<()> {
    attributes.set("GlobalParticles", node.particle_space() == ParticleSpace::World);
    attributes.set("MaxParticles", node.max_particles() as u64);
    attributes.set("Emitting", node.is_emitting());
    let metadata = SaveMetadata::of_node(node);
    let max_particles = node.max_particles();
    node.with(|system| {
        attributes.set_unless_default("RemovesItself", system.removes_itself, false);
        if let Some(seed) = system.chosen_seed {
            attributes.set("ml:Seed", seed.to_string());
        }
        let emitter = system.emitter::<ShapeEmitter>().ok_or_else(|| not_built_in(context, "its emitter"))?;
        let [width, height] = emitter.size[1].into();
        attributes.set::<f32>("ParticleWidth", width);
        attributes.set("ParticleHeight", height);
        write_shape(&emitter.shape, attributes);
        if let EmitterShape::Mesh { mesh, .. } = &emitter.shape {
            context.set_mesh(mesh, attributes)?;
            context.charge(|budget| budget.add_triangles(mesh.triangle_count() as u64))?;
        }
        write_emitter(emitter, attributes);
        for affector in system.affectors() {
            write_affector(context, &metadata, affector, attributes)?;
        }
        let affector_count = attributes.entries.iter().filter(|entry| starts_affector(entry)).count();
        context.charge(|budget| budget.add_triangles(triangle_cost(emitter, max_particles, affector_count)))
    })?
}

/// Preserves the text of an emitter's `loaded` attributes for as long as the emitter is unchanged. Loading normalises
/// or splits its vectors, so their last digits would otherwise drift at every save.
pub(crate) fn preserve_emitter_spellings(emitter: &ShapeEmitter, loaded: &Attributes) {
    let mut canonical = Attributes::new();
    write_shape(&emitter.shape, &mut canonical);
    write_emitter(emitter, &mut canonical);
    // An unknown emitter's attributes are kept anyway, and a point has no attribute that could drift.
    let names = match emitter.shape {
        EmitterShape::Point => &["Direction"][..],
        _ => &["Emitter", "Direction", "Normal", "Box", "Center"],
    };
    for name in names {
        if let Some(text) = canonical.text(name) {
            loaded.preserve_spelling(name, text);
        }
    }
}

fn not_built_in(context: &SaveContext<'_>, part: &str) -> Error {
    context.cannot_save(format!("{part} is not a built-in one. Add a saver for particle systems with add_node_saver"))
}

fn write_shape(shape: &EmitterShape, attributes: &mut Attributes) {
    let mut write_round_shape = |name, center: Vec3, radius: f32| {
        attributes.set("Emitter", Enum(name));
        attributes.set("Center", center);
        attributes.set("Radius", radius);
    };
    match *shape {
        EmitterShape::Point => attributes.set_for_irrlicht("Emitter", Enum("Point")),
        EmitterShape::Box(bounds) => {
            attributes.set("Emitter", Enum("Box"));
            attributes.set("Box", bounds.size() / 2.0);
            if !bounds.center().is_zero() {
                attributes.set("Center", bounds.center());
            }
        }
        EmitterShape::Sphere { center, radius } => write_round_shape("Sphere", center, radius),
        EmitterShape::Ring { center, radius, thickness } => {
            write_round_shape("Ring", center, radius);
            attributes.set("RingThickness", thickness);
        }
        EmitterShape::Cylinder { base, axis, radius, length, is_hollow } => {
            write_round_shape("Cylinder", base, radius);
            attributes.set("Normal", axis);
            attributes.set("Length", length);
            attributes.set("OutlineOnly", is_hollow);
        }
        EmitterShape::Mesh { along_normals, .. } => {
            attributes.set("Emitter", Enum("Mesh"));
            attributes.set("UseNormalDirection", along_normals);
        }
    }
}

fn write_emitter(emitter: &ShapeEmitter, attributes: &mut Attributes) {
    // No `..`: a new setting does not compile until it is saved. `write_shape` saves the shape.
    let &ShapeEmitter { shape: _, rate, direction, spread, speed, life_ms, size, color, angle, spin } = emitter;
    // Irrlicht's `Direction` is a velocity, so a speed of zero would lose the direction.
    let mean_speed = speed[0].midpoint(speed[1]);
    let mean_speed = if mean_speed > 1e-6 { mean_speed } else { 1e-3 };
    attributes.set("Direction", direction * mean_speed / 1000.0);
    for (index, bound) in ["Min", "Max"].into_iter().enumerate() {
        attributes.set(&format!("{bound}StartSize"), size[index].extend(0.0));
        attributes.set(&format!("{bound}ParticlesPerSecond"), rate[index]);
        append_color(attributes, &format!("{bound}StartColor"), color[index]);
        attributes.set(&format!("{bound}LifeTime"), life_ms[index]);
        for (name, range, implied) in [("Speed", speed, mean_speed), ("StartAngle", angle, 0.0), ("Spin", spin, 0.0)] {
            if range != [implied; 2] {
                attributes.set(&format!("{bound}{name}"), range[index]);
            }
        }
    }
    attributes.set("MaxAngleDegrees", spread);
}

fn write_affector(
    context: &SaveContext<'_>,
    metadata: &SaveMetadata,
    affector: &dyn Any,
    attributes: &mut Attributes,
) -> Result<()> {
    if let Some(&GravityAffector(pull)) = affector.downcast_ref() {
        let (velocity, after_ms) = match pull {
            Pull::Settling { velocity, after_ms } => (velocity, after_ms),
            // Irrlicht has no constant acceleration. This gives the same fall for a particle that starts at rest and
            // lives at most 10 seconds.
            Pull::Accelerating(acceleration) => (acceleration * 10.0, 10_000),
        };
        attributes.append("Affector", Enum("Gravity"));
        attributes.append("Gravity", velocity / 1000.0);
        attributes.append("TimeForceLost", f64::from(after_ms));
        if let Pull::Accelerating(acceleration) = pull {
            attributes.append("Acceleration", acceleration);
        }
    } else if let Some(&FadeAffector { target, last_ms }) = affector.downcast_ref() {
        attributes.append("Affector", Enum("FadeOut"));
        append_color(attributes, "TargetColor", target);
        attributes.append("FadeOutTime", f64::from(last_ms));
    } else if let Some(&ScaleAffector(growth)) = affector.downcast_ref() {
        attributes.append("Affector", Enum("Scale"));
        attributes.append("ScaleToWidth", growth.x);
        attributes.append("ScaleToHeight", growth.y);
    } else if let Some(&RotationAffector { pivot, degrees_per_second }) = affector.downcast_ref() {
        attributes.append("Affector", Enum("Rotate"));
        attributes.append("PivotPoint", pivot);
        attributes.append("Speed", degrees_per_second);
    } else if let Some(&AttractionAffector { point, speed, axes }) = affector.downcast_ref() {
        attributes.append("Affector", Enum("Attract"));
        attributes.append("Point", point);
        attributes.append("Speed", speed.abs());
        for (name, is_affected) in ["AffectX", "AffectY", "AffectZ"].into_iter().zip(axes) {
            attributes.append(name, is_affected);
        }
        attributes.append("Attract", speed >= 0.0);
    } else if let Some(UnknownAffector(entries)) = affector.downcast_ref() {
        attributes.entries.extend(entries.iter().map(|entry| context.rebase_entry(metadata, entry)));
    } else {
        return Err(not_built_in(context, "one of its affectors"));
    }
    Ok(())
}

/// Appends `color` in eight bits a channel, as Irrlicht writes it, or as floats if eight bits would change it.
fn append_color(attributes: &mut Attributes, name: &str, color: Color) {
    let [r, g, b, a] = color.to_rgba8();
    if Color::rgba8(r, g, b, a) == color {
        attributes.append(name, Color8(color))
    } else {
        attributes.append(name, color)
    }
}
