//! Reading a [`StoredMixer`] from attributes.

use super::{MAX_LIST_LENGTH, SECTION};
use crate::base::{ErrorKind, Result, vec2, vec3};
use crate::irr::{Attributes, LoadContext};
use crate::nodes::stored_mixer::{
    StoredAddedClip, StoredClip, StoredCondition, StoredEvent, StoredFade, StoredLayer, StoredMask, StoredMaskBranch,
    StoredMixer, StoredMotion, StoredParameter, StoredPlayhead, StoredRootMotion, StoredState, StoredStateMachine,
    StoredTransition,
};
use crate::nodes::{AnimatedMeshNode, BlendSpace, ClipSource, ConditionTest, RootMotion, RootMotionDelta};

/// Gives `node` the mixer in `attributes`, if there is one. A mixer that does not fit its meshes any more is preserved
/// for the next save, with a warning.
pub(crate) fn load(context: &LoadContext<'_>, node: &AnimatedMeshNode, attributes: &Attributes) -> Result<()> {
    let Some(section) = attributes.section(SECTION) else { return Ok(()) };
    match node.restore_mixer(&mixer(context, &section)?) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            context.warn(format!("a mixer is kept, but only one clip is played: {error}"));
            attributes.leave_section_unused(SECTION);
            Ok(())
        }
        outcome => outcome.map_err(|error| section.error(error.cause())),
    }
}

fn list<T>(attributes: &Attributes, name: &str, read: impl Fn(&Attributes) -> Result<T>) -> Result<Vec<T>> {
    attributes.sections(name, MAX_LIST_LENGTH)?.iter().map(read).collect()
}

fn require_index(section: &Attributes, name: &str) -> Result<usize> {
    section.index(name)?.ok_or_else(|| section.error(format!("the attribute {name} is missing")))
}

fn mixer(context: &LoadContext<'_>, attributes: &Attributes) -> Result<StoredMixer> {
    Ok(StoredMixer {
        added_clips: list(attributes, "AddedClip", |section| {
            let name: String = section.require("Name")?;
            Ok(StoredAddedClip {
                name_in_source: section.text("NameInMesh").unwrap_or(&name).to_owned(),
                name,
                source: ClipSource::new(&context.mesh(&section.require::<String>("Mesh")?)?),
                index: require_index(section, "Index")?,
            })
        })?,
        parameters: list(attributes, "Parameter", |section| {
            Ok(StoredParameter {
                name: section.require("Name")?,
                value: section.get_or("Value", 0.0)?,
                is_trigger: section.get_or("IsTrigger", false)?,
                is_triggered: section.get_or("IsTriggered", false)?,
            })
        })?,
        events: list(attributes, "Event", |section| {
            Ok(StoredEvent { name: section.require("Name")?, clip: clip(section)?, offset: section.require("Offset")? })
        })?,
        root_motion: attributes.section("RootMotion").as_ref().map(root_motion).transpose()?,
        layers: list(attributes, "Layer", layer)?,
    })
}

fn root_motion(section: &Attributes) -> Result<StoredRootMotion> {
    Ok(StoredRootMotion {
        settings: RootMotion {
            joint: section.require("Joint")?,
            includes_vertical: section.get_or("Vertical", false)?,
            includes_turning: section.get_or("Turning", false)?,
            moves_node: section.get_or("MovesNode", true)?,
        },
        pending: RootMotionDelta {
            translation: section.get_or("PendingTravel", vec3(0.0, 0.0, 0.0))?,
            turn_degrees: section.get_or("PendingTurn", 0.0)?,
        },
    })
}

fn layer(section: &Attributes) -> Result<StoredLayer> {
    let weight = section.get_or("Weight", 1.0)?;
    Ok(StoredLayer {
        index: require_index(section, "Index")?,
        weight_from: section.get_or("WeightBeforeFade", weight)?,
        weight_to: weight,
        weight_fade: fade(section)?,
        mask: mask(section)?,
        is_additive: section.get_or("Additive", false)?,
        speed: section.get_or("Speed", 1.0)?,
        has_ended: section.get_or("HasEnded", false)?,
        motions: list(section, "Motion", motion)?,
        state_machine: state_machine(section)?,
    })
}

fn mask(layer: &Attributes) -> Result<Option<StoredMask>> {
    let Some(top_weight) = layer.get("MaskWeight")? else { return Ok(None) };
    let branches = list(layer, "MaskBranch", |section| {
        Ok(StoredMaskBranch {
            joint: section.require("Joint")?,
            index: require_index(section, "Index")?,
            weight: section.require("Weight")?,
        })
    })?;
    Ok(Some(StoredMask { top_weight, branches }))
}

fn motion(section: &Attributes) -> Result<StoredMotion> {
    Ok(StoredMotion {
        playheads: list(section, "Playhead", |section| {
            Ok(StoredPlayhead { clip: clip(section)?, progress: section.get_or("Progress", 0.0)? })
        })?,
        space: blend_space(section)?,
        is_looping: section.get_or("Looping", true)?,
        speed: section.get_or("Speed", 1.0)?,
        fade_in: fade(section)?,
        is_at_start: section.get_or("AtStart", false)?,
    })
}

fn blend_space(section: &Attributes) -> Result<Option<BlendSpace>> {
    let Some(x_parameter) = section.text("ParameterX") else { return Ok(None) };
    let mut space = match section.text("ParameterY") {
        Some(y_parameter) => BlendSpace::new_2d(x_parameter, y_parameter),
        None => BlendSpace::new_1d(x_parameter),
    };
    for point in section.sections("Point", MAX_LIST_LENGTH)? {
        let position = vec2::<f32>(point.require("X")?, point.get_or("Y", 0.0)?);
        space = space.with_clip_2d(&point.require::<String>("Clip")?, position);
    }
    for unsynced in section.sections("Unsynced", MAX_LIST_LENGTH)? {
        space = space.with_unsynced(&unsynced.require::<String>("Clip")?);
    }
    Ok(Some(space))
}

fn state_machine(layer: &Attributes) -> Result<Option<StoredStateMachine>> {
    let Some(current) = layer.index("CurrentState")? else { return Ok(None) };
    let state = |section: &Attributes| Ok(StoredState { name: section.require("Name")?, motion: motion(section)? });
    let states = list(layer, "State", state)?;
    Ok(Some(StoredStateMachine { states, transitions: list(layer, "Transition", transition)?, current }))
}

fn transition(section: &Attributes) -> Result<StoredTransition> {
    Ok(StoredTransition {
        from: section.index("From")?,
        to: require_index(section, "To")?,
        conditions: list(section, "Condition", condition)?,
        waits_for_end: section.get_or("AtEnd", false)?,
        fade_ms: section.unsigned("FadeTime")?.unwrap_or(0),
    })
}

fn condition(section: &Attributes) -> Result<StoredCondition> {
    let test = if let Some(threshold) = section.get("Above")? {
        ConditionTest::Above(threshold)
    } else if let Some(threshold) = section.get("Below")? {
        ConditionTest::Below(threshold)
    } else if let Some(value) = section.get("Flag")? {
        ConditionTest::Flag(value)
    } else if section.get_or("OnTrigger", false)? {
        ConditionTest::Triggered
    } else {
        return Err(section.error("a condition needs one of Above, Below, Flag and OnTrigger"));
    };
    Ok(StoredCondition { parameter: section.require("Parameter")?, test })
}

fn fade(section: &Attributes) -> Result<StoredFade> {
    Ok(StoredFade {
        duration_ms: section.unsigned("FadeTime")?.unwrap_or(0),
        elapsed_ms: section.unsigned("FadeElapsed")?.unwrap_or(0),
    })
}

fn clip(section: &Attributes) -> Result<StoredClip> {
    Ok(if let Some(name) = section.get("Clip")? {
        StoredClip::Named(name)
    } else if let Some(index) = section.index("ClipNumber")? {
        StoredClip::Numbered(index)
    } else if let Some(first_frame) = section.get("FirstFrame")? {
        StoredClip::Range { first_frame, last_frame: section.require("LastFrame")? }
    } else {
        StoredClip::Rest
    })
}
