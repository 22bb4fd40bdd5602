//! Writing a [`StoredMixer`] as attributes.

use super::{MAX_LIST_LENGTH, SECTION};
use crate::base::Result;
use crate::irr::{Attributes, SaveContext};
use crate::nodes::stored_mixer::{
    StoredAddedClip, StoredClip, StoredFade, StoredLayer, StoredMixer, StoredMotion, StoredRootMotion, StoredTransition,
};
use crate::nodes::{AnimatedMeshNode, ConditionTest};

pub(crate) fn save(context: &SaveContext<'_>, node: &AnimatedMeshNode, attributes: &mut Attributes) -> Result<()> {
    if let Some(mixer) = node.stored_mixer()? {
        attributes.append_section(SECTION, MixerWriter { context }.mixer(&mixer)?);
    }
    Ok(())
}

struct MixerWriter<'a> {
    context: &'a SaveContext<'a>,
}

impl MixerWriter<'_> {
    fn list<T>(
        &self,
        attributes: &mut Attributes,
        name: &str,
        items: &[T],
        write: impl FnMut(&T, &mut Attributes) -> Result<()>,
    ) -> Result<()> {
        if items.len() > MAX_LIST_LENGTH {
            let cause = format!("its mixer has {} of {name:?}, but the limit is {MAX_LIST_LENGTH}", items.len());
            return Err(self.context.cannot_save(cause));
        }
        attributes.append_sections(name, items, write)
    }

    fn mixer(&self, mixer: &StoredMixer) -> Result<Attributes> {
        let StoredMixer { added_clips, parameters, events, root_motion, layers } = mixer;
        let mut attributes = Attributes::new();
        self.list(&mut attributes, "AddedClip", added_clips, |clip, section| self.added_clip(clip, section))?;
        self.list(&mut attributes, "Parameter", parameters, |parameter, section| {
            section.set("Name", &*parameter.name);
            section.set("Value", parameter.value);
            section.set_unless_default("IsTrigger", parameter.is_trigger, false);
            section.set_unless_default("IsTriggered", parameter.is_triggered, false);
            Ok(())
        })?;
        self.list(&mut attributes, "Event", events, |event, section| {
            section.set("Name", &*event.name);
            set_clip(section, &event.clip);
            section.set("Offset", event.offset);
            Ok(())
        })?;
        if let Some(root_motion) = root_motion {
            attributes.append_section("RootMotion", root_motion_section(root_motion));
        }
        self.list(&mut attributes, "Layer", layers, |layer, section| self.layer(layer, section))?;
        Ok(attributes)
    }

    fn added_clip(&self, clip: &StoredAddedClip, section: &mut Attributes) -> Result<()> {
        let path = match clip.source.mesh() {
            Some(mesh) => Some(self.context.mesh_path(&mesh)),
            None => clip.source.file.as_ref().and_then(|file| self.context.path_of(file)),
        };
        let Some(path) = path else {
            let cause = format!("the file that its clip {:?} came from is gone. Restore the file", clip.name);
            return Err(self.context.cannot_save(cause));
        };
        section.set("Name", &*clip.name);
        section.set("Mesh", path);
        section.set("Index", clip.index as u64);
        section.set_unless_default("NameInMesh", &*clip.name_in_source, &*clip.name);
        Ok(())
    }

    fn layer(&self, layer: &StoredLayer, section: &mut Attributes) -> Result<()> {
        section.set("Index", layer.index as u64);
        section.set("Weight", layer.weight_to);
        if layer.weight_fade.duration_ms > 0 {
            section.set("WeightBeforeFade", layer.weight_from);
        }
        set_fade(section, layer.weight_fade);
        if let Some(mask) = &layer.mask {
            section.set("MaskWeight", mask.top_weight);
            self.list(section, "MaskBranch", &mask.branches, |branch, section| {
                section.set("Joint", &*branch.joint);
                section.set("Index", branch.index as u64);
                section.set("Weight", branch.weight);
                Ok(())
            })?;
        }
        section.set_unless_default("Additive", layer.is_additive, false);
        section.set_unless_default("Speed", layer.speed, 1.0);
        section.set_unless_default("HasEnded", layer.has_ended, false);
        self.list(section, "Motion", &layer.motions, |motion, section| self.motion(motion, section))?;

        let Some(machine) = &layer.state_machine else { return Ok(()) };
        section.set("CurrentState", machine.current as u64);
        self.list(section, "State", &machine.states, |state, section| {
            section.set("Name", &*state.name);
            self.motion(&state.motion, section)
        })?;
        self.list(section, "Transition", &machine.transitions, |transition, section| {
            self.transition(transition, section)
        })
    }

    fn motion(&self, motion: &StoredMotion, section: &mut Attributes) -> Result<()> {
        section.set("Looping", motion.is_looping);
        section.set_unless_default("Speed", motion.speed, 1.0);
        section.set_unless_default("AtStart", motion.is_at_start, false);
        set_fade(section, motion.fade_in);
        if let Some(space) = &motion.space {
            section.set("ParameterX", &*space.x_parameter);
            if let Some(name) = &space.y_parameter {
                section.set("ParameterY", &**name);
            }
            self.list(section, "Point", &space.points, |point, section| {
                section.set("Clip", &*point.clip);
                section.set("X", point.position.x);
                section.set_unless_default("Y", point.position.y, 0.0);
                Ok(())
            })?;
            self.list(section, "Unsynced", &space.unsynced_clips, |clip, section| {
                section.set("Clip", &**clip);
                Ok(())
            })?;
        }
        self.list(section, "Playhead", &motion.playheads, |playhead, section| {
            set_clip(section, &playhead.clip);
            section.set("Progress", playhead.progress);
            Ok(())
        })
    }

    fn transition(&self, transition: &StoredTransition, section: &mut Attributes) -> Result<()> {
        if let Some(from) = transition.from {
            section.set("From", from as u64);
        }
        section.set("To", transition.to as u64);
        section.set_unless_default("AtEnd", transition.waits_for_end, false);
        section.set_unless_default("FadeTime", transition.fade_ms, 0);
        self.list(section, "Condition", &transition.conditions, |condition, section| {
            section.set("Parameter", &*condition.parameter);
            match condition.test {
                ConditionTest::Above(threshold) => section.set("Above", threshold),
                ConditionTest::Below(threshold) => section.set("Below", threshold),
                ConditionTest::Flag(value) => section.set("Flag", value),
                ConditionTest::Triggered => section.set("OnTrigger", true),
            }
            Ok(())
        })
    }
}

fn root_motion_section(StoredRootMotion { settings, pending }: &StoredRootMotion) -> Attributes {
    let mut section = Attributes::new();
    section.set("Joint", &*settings.joint);
    section.set("Vertical", settings.includes_vertical);
    section.set("Turning", settings.includes_turning);
    section.set("MovesNode", settings.moves_node);
    section.set("PendingTravel", pending.translation);
    section.set("PendingTurn", pending.turn_degrees);
    section
}

fn set_fade(section: &mut Attributes, fade: StoredFade) {
    section.set_unless_default("FadeTime", fade.duration_ms, 0);
    section.set_unless_default("FadeElapsed", fade.elapsed_ms, 0);
}

fn set_clip(section: &mut Attributes, clip: &StoredClip) {
    match *clip {
        StoredClip::Rest => {}
        StoredClip::Named(ref name) => section.set("Clip", &**name),
        StoredClip::Numbered(index) => section.set("ClipNumber", index as u64),
        StoredClip::Range { first_frame, last_frame } => {
            section.set("FirstFrame", first_frame);
            section.set("LastFrame", last_frame);
        }
    }
}
