//! The savers of the built-in node types.

use super::joint_drives;
use super::node_factories::{LIGHT_TYPES, subframes_per_frame};
use crate::base::Result;
use crate::irr::assets::shapes;
use crate::irr::models::deformed;
use crate::irr::savers::Saver;
use crate::irr::{Attributes, SaveContext};
use crate::mesh::{Mesh, Origin};
use crate::nodes::stored_mixer::StoredPlayback;
use crate::nodes::{
    AnimatedMesh, AnimatedMeshNode, BillboardNode, CameraNode, CubeNode, JointFollower, LightNode, MeshNode,
    OctreeNode, SphereNode,
};
use crate::scene::{Camera, Node, Projection, SceneNode};
use crate::video::{LightData, Shadows};

/// Irrlicht's default field of view, which it is given in place of an orthographic projection.
const DEFAULT_FOV_DEGREES: f32 = 72.0;

/// The built-in node savers. Each writes only the attributes of its kind. The serializer writes the name, id,
/// transform, materials and the rest.
pub(crate) fn built_in() -> Vec<Saver<SceneNode>> {
    let mut savers = vec![
        // Irrlicht's type names, in its letter case.
        Saver::node("cube", cube),
        Saver::node("particleSystem", super::particles::saver::save),
        Saver::node("sphere", sphere),
        Saver::node("mesh", mesh),
        Saver::node("mesh", super::lod::save),
        Saver::node("octree", octree),
        Saver::node("animatedMesh", animated_mesh),
        Saver::node("empty", joint_follower),
        Saver::node("camera", camera),
        Saver::node("light", light),
        Saver::node("billBoard", billboard),
        Saver::node(deformed::TYPE_NAME, deformed::save),
    ];
    savers.extend(super::scenery::savers());
    savers
}

fn cube(_: &SaveContext<'_>, node: &CubeNode, attributes: &mut Attributes) -> Result<()> {
    // `node.size()` measures the bounds, so it loses the negative size of an inside-out cube.
    let size = shape_arguments(node).first().copied();
    attributes.set("Size", size.unwrap_or_else(|| node.size()));
    Ok(())
}

fn sphere(context: &SaveContext<'_>, node: &SphereNode, attributes: &mut Attributes) -> Result<()> {
    // The mesh may have been clamped to other numbers of columns and rows than were asked for.
    let [columns, rows] = match *shape_arguments(node) {
        [_, columns, rows] => [columns as u32, rows as u32],
        _ => node.with(|sphere| [sphere.columns, sphere.rows])?,
    };
    attributes.set("Radius", node.radius());
    attributes.set("PolyCountX", columns);
    attributes.set("PolyCountY", rows);
    context.charge(|budget| shapes::charge_sphere(budget, node.radius(), columns, rows))
}

/// The arguments from which the node's mesh was generated.
fn shape_arguments(node: &SceneNode) -> Vec<f32> {
    match node.kind_mesh().as_ref().map(|mesh| &mesh.origin) {
        Some(Origin::Shape { arguments, .. }) => arguments.clone(),
        _ => Vec::new(),
    }
}

fn mesh(context: &SaveContext<'_>, node: &MeshNode, attributes: &mut Attributes) -> Result<()> {
    context.set_mesh(&node.mesh(), attributes)
}

fn octree(context: &SaveContext<'_>, node: &OctreeNode, attributes: &mut Attributes) -> Result<()> {
    context.set_copied_mesh(&node.mesh(), attributes)?;
    attributes.set_for_irrlicht("MinimalPolysPerNode", 256);
    Ok(())
}

fn animated_mesh(context: &SaveContext<'_>, node: &AnimatedMeshNode, attributes: &mut Attributes) -> Result<()> {
    let mesh = node.mesh();
    context.set_mesh(&mesh, attributes)?;
    if mesh.buffers().is_empty() && mesh.rig().is_none() {
        return Ok(());
    }
    let playback = node.stored_playback()?;
    let speed = playback.speed;
    let first = playback.first_frame;
    let last = playback.last_frame;
    let subframes = subframes_per_frame(&mesh);
    attributes.set("Looping", playback.is_looping);
    attributes.set("FramesPerSecond", speed * mesh.frames_per_second() * subframes / 1000.0);
    attributes.set("StartFrame", (first * subframes).round() as i32);
    attributes.set("EndFrame", (last * subframes).round() as i32);
    save_clip(&mesh, &playback, attributes);
    attributes.set("ml:Speed", speed);
    attributes.set("ml:Frame", node.frame());
    super::mixer::save(context, node, attributes)?;
    joint_drives::save(node, attributes)
}

/// Names the clip, the range of frames or the rest pose that layer 0 plays.
pub(crate) fn save_clip(mesh: &Mesh, playback: &StoredPlayback, attributes: &mut Attributes) {
    let clips = mesh.clips();
    let first = playback.first_frame;
    let last = playback.last_frame;
    let playing = (playback.animation, first, last);
    match clips.iter().position(|clip| (Some(clip.animation), clip.first_frame, clip.last_frame) == playing) {
        // Prefer the clip's name, if it is unambiguous. A name survives changes to the mesh's file, and an index may
        // not.
        Some(index) if clips.iter().position(|clip| clip.name == clips[index].name) == Some(index) => {
            attributes.set("ml:Clip", &*clips[index].name);
        }
        Some(index) => attributes.set("ml:ClipNumber", index as u64),
        None if playback.animation.is_none() => attributes.set("ml:AtRest", true),
        None => {
            attributes.set("ml:FirstFrame", first);
            attributes.set("ml:LastFrame", last);
        }
    }
}

fn joint_follower(_: &SaveContext<'_>, node: &Node<JointFollower>, attributes: &mut Attributes) -> Result<()> {
    let index = node.with(|follower| follower.joint)?;
    let mesh = node.parent().and_then(|parent| parent.downcast::<AnimatedMesh>()).map(|parent| parent.mesh());
    let joint = mesh.as_ref().and_then(|mesh| mesh.rig()?.data.joints.get(index));
    if let Some(joint) = joint {
        attributes.set("ml:Joint", &*joint.name);
    }
    Ok(())
}

fn camera(context: &SaveContext<'_>, node: &CameraNode, attributes: &mut Attributes) -> Result<()> {
    let Camera { target: _, up, follows_rotation, target_distance, projection, near, far, aspect, hdr } =
        node.settings();
    attributes.set("Target", node.target());
    attributes.set("UpVector", up);
    let fov_degrees = match projection {
        Projection::Perspective { fov_degrees } => fov_degrees,
        Projection::Orthographic { height } => {
            attributes.set("ml:OrthographicHeight", height);
            DEFAULT_FOV_DEGREES
        }
    };
    attributes.set("Fovy", f64::from(fov_degrees).to_radians());
    match aspect {
        Some(aspect) => attributes.set("Aspect", aspect),
        None => attributes.set_for_irrlicht("Aspect", node.viewport().aspect()),
    }
    attributes.set("ZNear", near);
    attributes.set("ZFar", far);
    attributes.set_for_irrlicht("ReceiveInput", true);
    attributes.set_unless_default("ml:FollowsViewport", aspect.is_none(), false);
    attributes.set_unless_default("ml:FollowsRotation", follows_rotation, false);
    if follows_rotation {
        attributes.set("ml:TargetDistance", target_distance);
    }
    if let Some(hdr) = hdr {
        super::hdr::write_hdr(hdr, attributes);
    }
    attributes.set("ml:Active", context.scene().active_camera().as_ref() == Some(node));
    Ok(())
}

fn light(_: &SaveContext<'_>, node: &LightNode, attributes: &mut Attributes) -> Result<()> {
    let LightData {
        light_type,
        diffuse,
        specular,
        ambient,
        attenuation,
        intensity,
        range,
        inner_cone,
        outer_cone,
        falloff,
        shadows,
    } = node.light_data();
    attributes.set_choice("LightType", &LIGHT_TYPES, light_type);
    attributes.set("AmbientColor", ambient);
    attributes.set("DiffuseColor", diffuse);
    attributes.set("SpecularColor", specular);
    attributes.set("Attenuation", attenuation);
    attributes.set_for_irrlicht("Radius", if attenuation.y > 0.0 { attenuation.y.recip() } else { 100.0 });
    attributes.set("OuterCone", outer_cone);
    attributes.set("Falloff", falloff);
    attributes.set_unless_default("ml:Intensity", intensity, 1.0);
    for (name, value) in [("ml:Range", range), ("ml:InnerCone", inner_cone)] {
        if let Some(value) = value {
            attributes.set(name, value);
        }
    }
    attributes.set_for_irrlicht("CastShadows", true);
    if let Some(Shadows { resolution, distance, cascades }) = shadows {
        attributes.set("ml:ShadowResolution", resolution);
        attributes.set_unless_default("ml:ShadowCascades", cascades, 1);
        if let Some(distance) = distance {
            attributes.set("ml:ShadowDistance", distance);
        }
    }
    Ok(())
}

fn billboard(_: &SaveContext<'_>, node: &BillboardNode, attributes: &mut Attributes) -> Result<()> {
    attributes.set("Width", node.size().x);
    attributes.set("TopEdgeWidth", node.top_width());
    attributes.set("Height", node.size().y);
    let (top, bottom) = node.gradient();
    attributes.set_color("Shade_Top", top);
    attributes.set_color("Shade_Down", bottom);
    Ok(())
}
