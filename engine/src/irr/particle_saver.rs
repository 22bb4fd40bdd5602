//! Saving a particle system: Irrlicht's attributes in its order, and ours only where it has none that will do.

use std::any::Any;

use cgmath::Zero;

use super::kept::Kept;
use super::particles::KeptAffector;
use super::setting::{Color8, Enum};
use super::{Attributes, SaveContext};
use crate::base::{Color, Result, Vec3};
use crate::nodes::{
    AttractionAffector, EmitterShape, FadeAffector, GravityAffector, ParticleSpace, ParticleSystemNode, Pull,
    RotationAffector, ScaleAffector, ShapeEmitter,
};

pub(super) fn save(context: &SaveContext<'_>, node: &ParticleSystemNode, attributes: &mut Attributes) -> Result<()> {
    attributes.set("GlobalParticles", node.particle_space() == ParticleSpace::World);
    attributes.set("MaxParticles", node.max_particles() as u64);
    attributes.set("Emitting", node.is_emitting());
    let kept = Kept::of_node(node);
    node.with(|system| {
        attributes.set_unless("RemovesItself", system.removes_itself, false);
        match system.emitter::<ShapeEmitter>() {
            Some(own) => {
                let [width, height] = own.size[1].into();
                attributes.set::<f32>("ParticleWidth", width);
                attributes.set("ParticleHeight", height);
                shape(context, &own.shape, attributes);
                emitter(own, attributes);
            }
            None => context.warn("a particle emitter that is not built in is left out"),
        }
        system.affectors().for_each(|own| affector(context, &kept, own, attributes));
    })
}

fn shape(context: &SaveContext<'_>, shape: &EmitterShape, attributes: &mut Attributes) {
    let mut round = |name, center: Vec3, radius: f32| {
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
        EmitterShape::Sphere { center, radius } => round("Sphere", center, radius),
        EmitterShape::Ring { center, radius, thickness } => {
            round("Ring", center, radius);
            attributes.set("RingThickness", thickness);
        }
        EmitterShape::Cylinder { base, axis, radius, length, is_hollow } => {
            round("Cylinder", base, radius);
            attributes.set("Normal", axis);
            attributes.set("Length", length);
            attributes.set("OutlineOnly", is_hollow);
        }
        EmitterShape::Mesh { ref mesh, along_normals, .. } => {
            attributes.set("Emitter", Enum("Mesh"));
            context.set_mesh(mesh, attributes);
            attributes.set("UseNormalDirection", along_normals);
        }
    }
}

fn emitter(own: &ShapeEmitter, attributes: &mut Attributes) {
    // A direction of no length would be lost.
    let speed = Some(own.speed[0].midpoint(own.speed[1])).filter(|&mean| mean > 1e-6).unwrap_or(1e-3);
    attributes.set("Direction", own.direction * speed / 1000.0);
    for (index, end) in ["Min", "Max"].into_iter().enumerate() {
        attributes.set(&format!("{end}StartSize"), own.size[index].extend(0.0));
        attributes.set(&format!("{end}ParticlesPerSecond"), own.rate[index]);
        append_color(attributes, &format!("{end}StartColor"), own.color[index]);
        attributes.set(&format!("{end}LifeTime"), own.life_ms[index]);
        for (name, values, implied) in
            [("Speed", own.speed, speed), ("StartAngle", own.angle, 0.0), ("Spin", own.spin, 0.0)]
        {
            if values != [implied; 2] {
                attributes.set(&format!("{end}{name}"), values[index]);
            }
        }
    }
    attributes.set("MaxAngleDegrees", own.spread);
}

fn affector(context: &SaveContext<'_>, kept: &Kept, own: &dyn Any, attributes: &mut Attributes) {
    if let Some(&GravityAffector(pull)) = own.downcast_ref() {
        let (velocity, after_ms) = match pull {
            Pull::Settling { velocity, after_ms } => (velocity, after_ms),
            // For Irrlicht: the same fall, for a particle that starts at rest and lives no longer than this.
            Pull::Accelerating(acceleration) => (acceleration * 10.0, 10_000),
        };
        attributes.append("Affector", Enum("Gravity"));
        attributes.append("Gravity", velocity / 1000.0);
        attributes.append("TimeForceLost", f64::from(after_ms));
        if let Pull::Accelerating(acceleration) = pull {
            attributes.append("Acceleration", acceleration);
        }
    } else if let Some(&FadeAffector { target, last_ms }) = own.downcast_ref() {
        attributes.append("Affector", Enum("FadeOut"));
        append_color(attributes, "TargetColor", target);
        attributes.append("FadeOutTime", f64::from(last_ms));
    } else if let Some(&ScaleAffector(growth)) = own.downcast_ref() {
        attributes.append("Affector", Enum("Scale"));
        attributes.append("ScaleToWidth", growth.x);
        attributes.append("ScaleToHeight", growth.y);
    } else if let Some(&RotationAffector { pivot, degrees_per_second }) = own.downcast_ref() {
        attributes.append("Affector", Enum("Rotate"));
        attributes.append("PivotPoint", pivot);
        attributes.append("Speed", degrees_per_second);
    } else if let Some(&AttractionAffector { point, speed, axes }) = own.downcast_ref() {
        attributes.append("Affector", Enum("Attract"));
        attributes.append("Point", point);
        attributes.append("Speed", speed.abs());
        ["AffectX", "AffectY", "AffectZ"]
            .into_iter()
            .zip(axes)
            .for_each(|(name, is_on)| attributes.append(name, is_on));
        attributes.append("Attract", speed >= 0.0);
    } else if let Some(KeptAffector(entries)) = own.downcast_ref() {
        attributes.entries.extend(entries.iter().map(|entry| kept.moved(context, entry)));
    } else {
        context.warn("a particle affector that is not built in is left out");
    }
}

/// In eight bits a channel, as Irrlicht writes it, unless that would change it.
fn append_color(attributes: &mut Attributes, name: &str, color: Color) {
    let [r, g, b, a] = color.to_rgba8();
    if Color::rgba8(r, g, b, a) == color {
        attributes.append(name, Color8(color))
    } else {
        attributes.append(name, color)
    }
}
