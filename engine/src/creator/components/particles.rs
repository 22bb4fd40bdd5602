//! `cc.ParticleSystem`.

use super::Component;
use super::behaviour::{Behaviour, Phase, clone_behaviour};
use super::property_reader::PropertyReader;
use super::sprite::blend_func;
use crate::base::{Result, vec2};
use crate::creator::AssetType;
use crate::io::Limits;
use crate::scene::SceneNode;
use crate::sprite::{Emitter, EmitterMode, ParticleSettings, Spread};
use crate::video::{BlendFactor, BlendFunc};

#[derive(Clone, Default)]
pub(super) struct ParticleSystem {
    /// Whether the `custom` property was set in the file. `None` until the properties have been applied.
    was_saved_custom: Option<bool>,
    plays_on_load: bool,
    removes_itself: bool,
}

/// What the particles move with once they have been emitted.
#[derive(Clone, Copy)]
enum PositionType {
    /// The layer.
    Free,
    /// The emitter's parent.
    Relative,
    /// The emitter.
    Grouped,
}

/// The emitter does not emit until its component becomes active.
pub(super) fn add_node(parent: &SceneNode) -> Result<SceneNode> {
    let emitter = parent.add_emitter(&ParticleSettings::default())?;
    emitter.set_emitting(false);
    Ok(emitter.into())
}

impl Behaviour for ParticleSystem {
    fn apply(&mut self, component: &Component, node: &SceneNode, properties: PropertyReader<'_>) -> Result<()> {
        let Some(emitter) = node.downcast::<Emitter>() else { return Ok(()) };
        let mut texture_source = properties.asset("file", &[AssetType::Particles]);
        let file = texture_source.map(|file| file.particles()).transpose()?;
        let (mut settings, mut frame) =
            file.map_or((creator_defaults(), None), |(settings, frame)| (settings.clone(), frame.cloned()));
        settings.position.value = vec2(0.0, 0.0);
        let is_custom = properties.flag_or("custom", false) || file.is_none();
        // A property that a build has left out of a custom system has Creator's default, and not the plist's value.
        if *self.was_saved_custom.get_or_insert(is_custom) {
            settings = creator_defaults();
        }
        if is_custom {
            apply_custom_properties(&mut settings, properties, &component.loader.database.limits)?;
        }
        let texture_asset = |name| properties.asset(name, &[AssetType::SpriteFrame, AssetType::Texture]);
        if (is_custom || frame.is_none())
            && let Some(asset) = texture_asset("spriteFrame").or_else(|| texture_asset("texture"))
        {
            frame = Some(asset.frame_or_whole_texture()?);
            texture_source = Some(asset);
        }
        if texture_source.is_some_and(|source| source.is_pixel_art()) {
            properties.warn("point filtering is not supported, so its particles are smooth");
        }
        node.set_blend_func(settings.blend);
        emitter.edit_settings(|current| *current = settings);
        if let Some(frame) = &frame {
            emitter.set_frame(frame);
        }
        let position_types = [PositionType::Free, PositionType::Relative, PositionType::Grouped];
        let trail_space = match properties.choice("positionType", 0, &position_types) {
            PositionType::Free => node.enclosing_layer(),
            PositionType::Relative => node.parent(),
            PositionType::Grouped => None,
        };
        emitter.set_trail_space(trail_space.as_ref());
        self.plays_on_load = properties.flag_or("playOnLoad", true);
        self.removes_itself = properties.flag_or("autoRemoveOnFinish", false);
        node.set_content_visible(component.is_enabled());
        Ok(())
    }

    fn phase(&self) -> Option<Phase> {
        Some(Phase::PlayOnLoad)
    }

    fn on_active_changed(&mut self, _: &Component, node: &SceneNode, is_active: bool) {
        if is_active
            && self.plays_on_load
            && let Some(emitter) = node.downcast::<Emitter>()
        {
            emitter.set_emitting(true);
            emitter.set_removes_itself(self.removes_itself);
        }
    }

    clone_behaviour!();
}

/// The most triangles that the emitter of `component` can draw, which count against the limit for a whole scene. 0 for
/// any other class of component.
pub(super) fn max_triangles_of(component: &Component) -> u64 {
    let mut triangles = 0;
    if component.class() == "cc.ParticleSystem"
        && let Some(emitter) = component.node.upgrade().and_then(|node| node.downcast::<Emitter>())
    {
        emitter.edit_settings(|settings| triangles = settings.max_triangles());
    }
    triangles
}

/// The settings that Creator gives a new particle system.
fn creator_defaults() -> ParticleSettings {
    let zero = Spread::new(0.0, 0.0);
    ParticleSettings {
        mode: EmitterMode::Gravity {
            acceleration: vec2(0.0, 0.0),
            speed: Spread::new(180.0, 50.0),
            radial: zero,
            tangential: Spread::new(80.0, 0.0),
            rotation_is_direction: false,
        },
        max_particles: 150,
        rate: Some(10.0),
        life: Spread::new(1.0, 0.0),
        angle: Spread::new(90.0, 20.0),
        start_size: Spread::new(50.0, 0.0),
        end_size: zero,
        blend: BlendFunc::new(BlendFactor::SourceAlpha, BlendFactor::OneMinusSourceAlpha),
        ..ParticleSettings::default()
    }
}

/// Overwrites each setting for which the component has a property.
fn apply_custom_properties(
    settings: &mut ParticleSettings,
    properties: PropertyReader<'_>,
    limits: &Limits,
) -> Result<()> {
    let spread = |name: &str, old: Spread| {
        Spread::new(properties.number_or(name, old.value), properties.number_or(&format!("{name}Var"), old.variance))
    };
    let ParticleSettings { life, angle, start_size, end_size, start_spin, end_spin, start_color, end_color, .. } =
        settings;
    let spreads = [
        ("life", life),
        ("angle", angle),
        ("startSize", start_size),
        ("endSize", end_size),
        ("startSpin", start_spin),
        ("endSpin", end_spin),
    ];
    for (name, field) in spreads {
        *field = spread(name, *field);
    }
    for (name, field) in [("startColor", start_color), ("endColor", end_color)] {
        *field = Spread::new(
            properties.color_or(name, field.value),
            properties.color_or(&format!("{name}Var"), field.variance),
        );
    }
    settings.max_particles = properties.number_or("totalParticles", settings.max_particles as f32) as u32;
    settings.duration = properties.number_or("duration", settings.duration);
    settings.rate = properties.number("emissionRate").or(settings.rate);
    limits.check_generated_triangles(settings.max_triangles())?;
    settings.position.value = properties.vector_or("sourcePos", [0.0; 2]);
    settings.position.variance = properties.vector_or("posVar", settings.position.variance);
    if properties.has("srcBlendFactor") || properties.has("dstBlendFactor") {
        settings.blend = blend_func(properties);
    }
    // The settings of the mode that is not in use default to zero.
    let zero = Spread::new(0.0, 0.0);
    let (acceleration, speed, radial, tangential) = match settings.mode {
        EmitterMode::Gravity { acceleration, speed, radial, tangential, .. } => {
            (acceleration, speed, radial, tangential)
        }
        EmitterMode::Radius { .. } => (vec2(0.0, 0.0), zero, zero, zero),
    };
    let (start, end, degrees_per_second) = match settings.mode {
        EmitterMode::Radius { start, end, degrees_per_second } => (start, end, degrees_per_second),
        EmitterMode::Gravity { .. } => (zero, zero, zero),
    };
    settings.mode = if properties.flag_or("emitterMode", matches!(settings.mode, EmitterMode::Radius { .. })) {
        EmitterMode::Radius {
            start: spread("startRadius", start),
            end: spread("endRadius", end),
            degrees_per_second: spread("rotatePerS", degrees_per_second),
        }
    } else {
        EmitterMode::Gravity {
            acceleration: properties.vector_or("gravity", acceleration),
            speed: spread("speed", speed),
            radial: spread("radialAccel", radial),
            tangential: spread("tangentialAccel", tangential),
            rotation_is_direction: properties.flag_or("rotationIsDir", false),
        }
    };
    Ok(())
}
