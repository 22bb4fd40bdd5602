//! How the built-in kinds of node are saved.

use super::nodes::{LIGHT_TYPES, steps_a_frame};
use super::savers::Saver;
use super::{Attributes, SaveContext};
use crate::base::Result;
use crate::nodes::{
    AnimatedMesh, AnimatedMeshNode, BillboardNode, CameraNode, CubeNode, JointFollower, LightNode, MeshNode,
    OctreeNode, SphereNode,
};
use crate::scene::{Node, Projection, SceneNode};

/// A saver writes only its kind's own attributes: the name, id, transform, materials and the rest are seen to.
pub(super) fn built_in() -> Vec<Saver<SceneNode>> {
    let mut savers = vec![
        // Irrlicht's type names, in its letter case.
        Saver::node("cube", cube),
        Saver::node("particleSystem", super::particle_saver::save),
        Saver::node("sphere", sphere),
        Saver::node("mesh", mesh),
        Saver::node("octree", octree),
        Saver::node("animatedMesh", animated_mesh),
        Saver::node("empty", joint_follower),
        Saver::node("camera", camera),
        Saver::node("light", light),
        Saver::node("billBoard", billboard),
    ];
    savers.extend(super::scenery::savers());
    savers
}

fn cube(_: &SaveContext<'_>, node: &CubeNode, attributes: &mut Attributes) -> Result<()> {
    attributes.set("Size", node.size());
    Ok(())
}

fn sphere(_: &SaveContext<'_>, node: &SphereNode, attributes: &mut Attributes) -> Result<()> {
    attributes.set("Radius", node.radius());
    node.with(|sphere| {
        attributes.set("PolyCountX", sphere.columns);
        attributes.set("PolyCountY", sphere.rows);
    })
}

fn mesh(context: &SaveContext<'_>, node: &MeshNode, attributes: &mut Attributes) -> Result<()> {
    context.set_mesh(&node.mesh(), attributes);
    Ok(())
}

fn octree(context: &SaveContext<'_>, node: &OctreeNode, attributes: &mut Attributes) -> Result<()> {
    context.set_mesh(&node.mesh(), attributes);
    attributes.set_for_irrlicht("MinimalPolysPerNode", 256);
    Ok(())
}

fn animated_mesh(context: &SaveContext<'_>, node: &AnimatedMeshNode, attributes: &mut Attributes) -> Result<()> {
    let mesh = node.mesh();
    context.set_mesh(&mesh, attributes);
    if mesh.buffers().is_empty() {
        return Ok(());
    }
    let (playhead, speed, is_posed) = node.with(|own| (own.playhead(), own.speed, own.is_posed_by_hand()))?;
    let (first, last, steps) = (playhead.first_frame, playhead.last_frame, steps_a_frame(&mesh));
    attributes.set("Looping", playhead.is_looping);
    attributes.set("FramesPerSecond", speed * mesh.frames_per_second() * steps / 1000.0);
    attributes.set("StartFrame", (first * steps).round() as i32);
    attributes.set("EndFrame", (last * steps).round() as i32);

    let clips = mesh.clips();
    let playing = (playhead.animation, first, last);
    match clips.iter().position(|clip| (Some(clip.animation), clip.first_frame, clip.last_frame) == playing) {
        // A name outlasts changes to the mesh's file, where a number may not.
        Some(index) if clips.iter().position(|clip| clip.name == clips[index].name) == Some(index) => {
            attributes.set("ml:Clip", &*clips[index].name);
        }
        Some(index) => attributes.set("ml:ClipNumber", index as u64),
        None if playhead.animation.is_none() => attributes.set("ml:AtRest", true),
        None => {
            attributes.set("ml:FirstFrame", first);
            attributes.set("ml:LastFrame", last);
        }
    }
    attributes.set("ml:Speed", speed);
    attributes.set("ml:Frame", node.frame());
    if is_posed {
        context.warn("driven joints and morph weights are left out");
    }
    Ok(())
}

fn joint_follower(_: &SaveContext<'_>, node: &Node<JointFollower>, attributes: &mut Attributes) -> Result<()> {
    let index = node.with(|follower| follower.0)?;
    let mesh = node.parent().and_then(|parent| parent.downcast::<AnimatedMesh>()).map(|parent| parent.mesh());
    let joint = mesh.as_ref().and_then(|mesh| mesh.rig()?.data.joints.get(index));
    joint.inspect(|joint| attributes.set("ml:Joint", &*joint.name));
    Ok(())
}

fn camera(context: &SaveContext<'_>, node: &CameraNode, attributes: &mut Attributes) -> Result<()> {
    let camera = node.settings();
    attributes.set("Target", camera.target);
    attributes.set("UpVector", camera.up);
    let fov_degrees = match camera.projection {
        Projection::Perspective { fov_degrees } => fov_degrees,
        Projection::Orthographic { height } => {
            attributes.set("ml:OrthographicHeight", height);
            72.0
        }
    };
    attributes.set("Fovy", f64::from(fov_degrees).to_radians());
    attributes.set("Aspect", camera.aspect.unwrap_or_else(|| node.viewport().aspect()));
    attributes.set("ZNear", camera.near);
    attributes.set("ZFar", camera.far);
    attributes.set_for_irrlicht("ReceiveInput", true);
    attributes.set_unless("ml:FollowsViewport", camera.aspect.is_none(), false);
    attributes.set("ml:Active", context.scene().active_camera().as_ref() == Some(node));
    Ok(())
}

fn light(_: &SaveContext<'_>, node: &LightNode, attributes: &mut Attributes) -> Result<()> {
    let light = node.light_data();
    attributes.set_choice("LightType", &LIGHT_TYPES, light.light_type);
    attributes.set("AmbientColor", light.ambient);
    attributes.set("DiffuseColor", light.diffuse);
    attributes.set("SpecularColor", light.specular);
    attributes.set("Attenuation", light.attenuation);
    attributes.set_for_irrlicht("Radius", if light.attenuation.y > 0.0 { light.attenuation.y.recip() } else { 100.0 });
    attributes.set("OuterCone", light.outer_cone);
    attributes.set("Falloff", light.falloff);
    attributes.set_for_irrlicht("CastShadows", true);
    if let Some(shadows) = light.shadows {
        attributes.set("ml:ShadowResolution", shadows.resolution);
        shadows.distance.inspect(|&distance| attributes.set("ml:ShadowDistance", distance));
    }
    Ok(())
}

fn billboard(_: &SaveContext<'_>, node: &BillboardNode, attributes: &mut Attributes) -> Result<()> {
    attributes.set("Width", node.size().x);
    attributes.set("TopEdgeWidth", node.top_width());
    attributes.set("Height", node.size().y);
    attributes.set_color("Shade_Top", node.gradient().0);
    attributes.set_color("Shade_Down", node.gradient().1);
    Ok(())
}
