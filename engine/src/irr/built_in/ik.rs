//! Loading and saving the animators of inverse kinematics.
//!
//! Joint names are not checked, because one animator may serve several meshes. It does nothing on a mesh that lacks them.

use crate::animators::{FootPlacement, IkTarget, JointLookAt, TwoBoneIk};
use crate::base::Result;
use crate::irr::{Attributes, LoadContext, SaveContext};

/// Writes a point as `name`, and a node as `name` with "Node" after it.
fn save_target(context: &SaveContext<'_>, attributes: &mut Attributes, name: &str, target: &IkTarget) -> Result<()> {
    match target {
        IkTarget::Point(point) => attributes.set(name, *point),
        IkTarget::Node(node) => context.set_node_reference(attributes, &format!("{name}Node"), node)?,
    }
    Ok(())
}

fn load_target(context: &LoadContext<'_>, attributes: &Attributes, name: &str) -> Result<IkTarget> {
    Ok(match attributes.get(name)? {
        Some(point) => IkTarget::Point(point),
        None => IkTarget::Node(context.node_reference(attributes, &format!("{name}Node"))?),
    })
}

pub(super) fn save_two_bone(context: &SaveContext<'_>, ik: &TwoBoneIk, attributes: &mut Attributes) -> Result<()> {
    let TwoBoneIk { end_joint, target, pole, weight } = ik;
    attributes.set("ml:Joint", &**end_joint);
    attributes.set("ml:Weight", *weight);
    if let Some(pole) = pole {
        save_target(context, attributes, "ml:Pole", pole)?;
    }
    save_target(context, attributes, "ml:Target", target)
}

pub(super) fn load_two_bone(context: &LoadContext<'_>, attributes: &Attributes) -> Result<TwoBoneIk> {
    let has_pole = attributes.find("ml:Pole").or(attributes.find("ml:PoleNode")).is_some();
    let ik = TwoBoneIk {
        end_joint: attributes.require("ml:Joint")?,
        target: load_target(context, attributes, "ml:Target")?,
        pole: if has_pole { Some(load_target(context, attributes, "ml:Pole")?) } else { None },
        weight: 1.0,
    };
    Ok(ik.with_weight(attributes.get_or("ml:Weight", 1.0)?))
}

pub(super) fn save_joint_look_at(
    context: &SaveContext<'_>,
    look_at: &JointLookAt,
    attributes: &mut Attributes,
) -> Result<()> {
    let JointLookAt { joint, target, forward, max_degrees, weight } = look_at;
    attributes.set("ml:Joint", &**joint);
    attributes.set("ml:Forward", *forward);
    attributes.set("ml:MaxAngle", *max_degrees);
    attributes.set("ml:Weight", *weight);
    save_target(context, attributes, "ml:Target", target)
}

pub(super) fn load_joint_look_at(context: &LoadContext<'_>, attributes: &Attributes) -> Result<JointLookAt> {
    let look_at = JointLookAt {
        joint: attributes.require("ml:Joint")?,
        target: load_target(context, attributes, "ml:Target")?,
        forward: attributes.require("ml:Forward")?,
        max_degrees: attributes.require("ml:MaxAngle")?,
        weight: 1.0,
    };
    Ok(look_at.with_weight(attributes.get_or("ml:Weight", 1.0)?))
}

pub(super) fn save_foot_placement(
    context: &SaveContext<'_>,
    placement: &FootPlacement,
    attributes: &mut Attributes,
) -> Result<()> {
    attributes.set("ml:Hips", &*placement.hips);
    attributes.set("ml:MaxStep", placement.max_step);
    attributes.set("ml:MaxTilt", placement.max_tilt_degrees);
    attributes.set("ml:Weight", placement.weight());
    context.set_node_reference(attributes, "ml:GroundNode", &placement.ground)?;
    for (foot, number) in placement.feet.iter().zip(1..) {
        attributes.append(&format!("ml:Foot{number}"), &**foot);
    }
    Ok(())
}

pub(super) fn load_foot_placement(context: &LoadContext<'_>, attributes: &Attributes) -> Result<FootPlacement> {
    let ground = context.node_reference(attributes, "ml:GroundNode")?;
    Ok(FootPlacement::unchecked(ground, attributes.require("ml:Hips")?, attributes.numbered("ml:Foot")?)
        .with_max_step(attributes.require("ml:MaxStep")?)
        .with_max_tilt_degrees(attributes.require("ml:MaxTilt")?)
        .with_weight(attributes.get_or("ml:Weight", 1.0)?))
}
