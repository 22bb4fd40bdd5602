//! `cc.ParticleSystem`.

use super::sprite::blend_func;
use super::stage::Phase;
use super::{Behaviour, Component};
use crate::base::{Result, vec2};
use crate::creator::Properties;
use crate::io::Limits;
use crate::scene::SceneNode;
use crate::sprite::{Emitter, EmitterMode, ParticleSettings, Spread};
use crate::video::{BlendFactor, BlendFunc};

#[derive(Default)]
pub(super) struct Particles {
    was_saved_custom: Option<bool>,
}

/// It waits until its component comes on.
pub(super) fn add(parent: &SceneNode, _: &Properties) -> Result<SceneNode> {
    let emitter = parent.add_emitter(&ParticleSettings::default())?;
    emitter.set_emitting(false);
    Ok(emitter.into())
}

impl Behaviour for Particles {
    fn apply(&mut self, own: &Component, node: &SceneNode) -> Result<()> {
        let (Some(emitter), saved) = (node.downcast::<Emitter>(), own.properties()) else { return Ok(()) };
        let file = saved.optional_asset("file").map(|file| file.particles()).transpose()?;
        let (mut settings, mut frame) =
            file.map_or((defaults(), None), |(settings, frame)| (settings.clone(), frame.cloned()));
        settings.position.value = vec2(0.0, 0.0);
        let is_custom = saved.flag_or("custom", false)? || file.is_none();
        // What a build has left out of a custom one has Creator's default, and not the plist's value.
        if *self.was_saved_custom.get_or_insert(is_custom) {
            settings = defaults();
        }
        if is_custom {
            customise(&mut settings, &saved, &own.loader.database.limits)?;
        }
        if let Some(picture) = saved
            .optional_asset("spriteFrame")
            .or(saved.optional_asset("texture"))
            .filter(|_| is_custom || frame.is_none())
        {
            frame = Some(picture.frame_or_whole()?);
        }
        node.set_blend_func(settings.blend);
        emitter.edit_settings(|own| *own = settings);
        frame.inspect(|frame| emitter.set_frame(frame));
        let spaces = [node.sprite_layer().map(SceneNode::from), node.parent(), None];
        emitter.set_trail_space(spaces[saved.choice("positionType", 0, &[0, 1, 2])?].as_ref());
        node.set_content_visible(own.is_enabled());
        Ok(())
    }

    fn phase(&self) -> Option<Phase> {
        Some(Phase::Start)
    }

    fn switch(&mut self, own: &Component, node: &SceneNode, is_on: bool) {
        let flag = |name, default| own.properties().flag_or(name, default).unwrap_or(default);
        if let Some(emitter) = node.downcast::<Emitter>().filter(|_| is_on && flag("playOnLoad", true)) {
            emitter.set_emitting(true);
            emitter.set_removes_itself(flag("autoRemoveOnFinish", false));
        }
    }
}

/// What the emitter of `component`, if it has one, counts as against the limit for a whole scene.
pub(super) fn triangles_of(component: &Component) -> u64 {
    let node = component.node.upgrade().filter(|_| component.class == "cc.ParticleSystem");
    let emitter = node.and_then(|node| node.downcast::<Emitter>());
    let mut triangles = 0;
    emitter.inspect(|emitter| emitter.edit_settings(|settings| triangles = settings.triangles()));
    triangles
}

/// Creator's.
fn defaults() -> ParticleSettings {
    let none = Spread::new(0.0, 0.0);
    let (speed, tangential) = (Spread::new(180.0, 50.0), Spread::new(80.0, 0.0));
    ParticleSettings {
        mode: EmitterMode::Gravity {
            acceleration: vec2(0.0, 0.0),
            speed,
            radial: none,
            tangential,
            rotation_is_direction: false,
        },
        max_particles: 150,
        rate: Some(10.0),
        life: Spread::new(1.0, 0.0),
        angle: Spread::new(90.0, 20.0),
        start_size: Spread::new(50.0, 0.0),
        end_size: none,
        blend: BlendFunc::new(BlendFactor::SourceAlpha, BlendFactor::OneMinusSourceAlpha),
        ..ParticleSettings::default()
    }
}

fn customise(settings: &mut ParticleSettings, saved: &Properties, limits: &Limits) -> Result<()> {
    let spread = |name: &str, old: Spread| {
        Ok::<_, crate::base::Error>(Spread::new(
            saved.number_or(name, old.value)?,
            saved.number_or(&format!("{name}Var"), old.variance)?,
        ))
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
    for (name, own) in spreads {
        *own = spread(name, *own)?;
    }
    for (name, own) in [("startColor", start_color), ("endColor", end_color)] {
        *own = Spread::new(saved.color_or(name, own.value)?, saved.color_or(&format!("{name}Var"), own.variance)?);
    }
    settings.max_particles = saved.number_or("totalParticles", settings.max_particles as f32)? as u32;
    settings.duration = saved.number_or("duration", settings.duration)?;
    settings.rate = saved.number("emissionRate").ok().or(settings.rate);
    limits.check_generated_triangles(settings.triangles())?;
    settings.position.variance = saved.vector_or("posVar", settings.position.variance)?;
    if saved.has("srcBlendFactor") || saved.has("dstBlendFactor") {
        settings.blend = blend_func(saved)?;
    }
    let none = Spread::new(0.0, 0.0);
    let (acceleration, [speed, radial, tangential], [start, end, turning]) = match settings.mode {
        EmitterMode::Gravity { acceleration, speed, radial, tangential, .. } => {
            (acceleration, [speed, radial, tangential], [none; 3])
        }
        EmitterMode::Radius { start, end, degrees_per_second } => {
            (vec2(0.0, 0.0), [none; 3], [start, end, degrees_per_second])
        }
    };
    settings.mode = if saved.flag_or("emitterMode", matches!(settings.mode, EmitterMode::Radius { .. }))? {
        EmitterMode::Radius {
            start: spread("startRadius", start)?,
            end: spread("endRadius", end)?,
            degrees_per_second: spread("rotatePerS", turning)?,
        }
    } else {
        EmitterMode::Gravity {
            acceleration: saved.vector_or("gravity", acceleration)?,
            speed: spread("speed", speed)?,
            radial: spread("radialAccel", radial)?,
            tangential: spread("tangentialAccel", tangential)?,
            rotation_is_direction: saved.flag_or("rotationIsDir", false)?,
        }
    };
    Ok(())
}
