//! Loading and saving the overrides of an animated mesh's pose: driven joints and morph weights.

use crate::base::{Quat, Result, vec3};
use crate::irr::format::values::{format_numbers, parse_numbers};
use crate::irr::{Attributes, FromAttribute, LoadContext, ToAttribute};
use crate::mesh::JointDrive;
use crate::nodes::{AnimatedMeshNode, JointOverride, MorphOverride};

pub(crate) fn save(node: &AnimatedMeshNode, attributes: &mut Attributes) -> Result<()> {
    let mesh = node.mesh();
    let joints = mesh.rig().map_or(&[][..], |rig| &rig.data.joints);
    node.with(|animated_mesh| {
        for (&JointOverride { joint, drive }, number) in animated_mesh.joint_overrides.iter().zip(1..) {
            attributes.append(&format!("ml:DrivenJoint{number}"), &*joints[joint].name);
            attributes.append(&format!("ml:Drive{number}"), Drive(drive));
        }
        save_morph_overrides(&animated_mesh.morph_overrides, attributes);
    })
}

pub(crate) fn save_morph_overrides(overrides: &[MorphOverride], attributes: &mut Attributes) {
    for (&MorphOverride { index, weight }, number) in overrides.iter().zip(1..) {
        attributes.append(&format!("ml:MorphTarget{number}"), index as u64);
        attributes.append(&format!("ml:MorphWeight{number}"), weight);
    }
}

pub(crate) fn load_morph_overrides(attributes: &Attributes) -> Result<Vec<MorphOverride>> {
    let targets = attributes.numbered::<f64>("ml:MorphTarget")?;
    let weighted = targets.iter().zip(attributes.numbered::<f32>("ml:MorphWeight")?);
    Ok(weighted.map(|(&target, weight)| MorphOverride { index: target as usize, weight }).collect())
}

pub(crate) fn load(context: &LoadContext<'_>, node: &AnimatedMeshNode, attributes: &Attributes) -> Result<()> {
    let joints = attributes.numbered::<String>("ml:DrivenJoint")?;
    for (joint, Drive(drive)) in joints.iter().zip(attributes.numbered("ml:Drive")?) {
        if let Err(error) = node.drive_joint(joint, drive) {
            context.warn(format!("a joint is not driven: {error}"));
        }
    }
    for MorphOverride { index, weight } in load_morph_overrides(attributes)? {
        node.set_morph_weight(index, weight);
    }
    Ok(())
}

/// A joint drive as text, such as "Position 1, 2, 3". A rotation is written as a quaternion's x, y, z and w.
struct Drive(JointDrive);

impl ToAttribute for Drive {
    const KIND: &'static str = "string";

    fn to_text(&self) -> String {
        let format_quaternion = |Quat { v, s }| format_numbers(&[v.x, v.y, v.z, s]);
        match self.0 {
            JointDrive::Position(position) => format!("Position {}", position.to_text()),
            JointDrive::Rotation(rotation) => format!("Rotation {}", format_quaternion(rotation)),
            JointDrive::Turn(turn) => format!("Turn {}", format_quaternion(turn)),
            JointDrive::Scale(scale) => format!("Scale {}", scale.to_text()),
        }
    }
}

impl FromAttribute for Drive {
    const EXPECTED: &'static str = "Position, Rotation, Turn or Scale with its numbers";

    fn parse(text: &str) -> Option<Self> {
        let (variant, rest) = text.trim().split_once(' ')?;
        Some(Self(match (&*variant.to_lowercase(), &*parse_numbers(rest, 3..=4)?) {
            ("position", &[x, y, z]) => JointDrive::Position(vec3(x, y, z)),
            ("rotation", &[x, y, z, w]) => JointDrive::Rotation(Quat::new(w, x, y, z)),
            ("turn", &[x, y, z, w]) => JointDrive::Turn(Quat::new(w, x, y, z)),
            ("scale", &[x, y, z]) => JointDrive::Scale(vec3(x, y, z)),
            _ => return None,
        }))
    }
}
