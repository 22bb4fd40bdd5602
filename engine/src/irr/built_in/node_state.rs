//! Loading and saving the settings that every node has, whatever its kind.

use crate::base::{Color, Result, Transform, Vec2, vec2};
use crate::irr::assets::material::conversions::{PackedBlend, unpack_blend_func};
use crate::irr::format::values::{format_numbers, parse_numbers};
use crate::irr::{Attributes, FromAttribute, ToAttribute};
use crate::scene::{SceneNode, TransformParts};
use crate::video::{BlendFunc, Stencil};

const ZERO: Vec2 = vec2(0.0, 0.0);

/// Writes the common settings of `node`. An extension that `attributes` already has is written even at its default, so
/// that it overrides a factory's value.
pub(crate) fn save_node(node: &SceneNode, attributes: &mut Attributes) {
    attributes.set("Name", node.name());
    attributes.set("Id", node.id());
    let Transform { position, rotation, scale } = base_transform(node);
    attributes.set("Position", position);
    attributes.set("Rotation", rotation);
    attributes.set("Scale", scale);
    attributes.set("Visible", node.is_visible());
    attributes.set_for_irrlicht("AutomaticCulling", 0);
    save_extensions(node, attributes);
}

/// The transform without what weighted, additive and shake animators put on top, which they do again after loading.
fn base_transform(node: &SceneNode) -> Transform {
    node.without_blends(|| node.transform())
}

/// The node keeps the `kept` parts of its transform as they are.
pub(crate) fn load_node(node: &SceneNode, attributes: &Attributes, kept: TransformParts) -> Result<()> {
    let default = Transform::IDENTITY;
    node.set_name(attributes.text("Name").unwrap_or_default());
    node.set_id(attributes.get_or("Id", -1)?);
    node.set_visible(attributes.get_or("Visible", true)?);
    let rotation = attributes.get_or("Rotation", default.rotation)?;
    if !kept.rotation {
        node.set_rotation(rotation);
    }
    let scale = attributes.get_or("Scale", default.scale)?;
    if !kept.scale {
        node.set_scale(scale);
    }
    let unread: Vec<_> = attributes.entries.iter().filter(|entry| !entry.is_used.get()).collect();
    load_extensions(node, attributes)?;
    // An extension that the file sets to its default is an override of a factory's value, possibly of a factory that
    // this program lacks. Mark it as unused, so that it is written back for as long as it stays at that default.
    let extensions: Vec<_> = unread.into_iter().filter(|entry| entry.is_used.get()).collect();
    if !extensions.is_empty() {
        let mut non_default = Attributes::new();
        save_extensions(node, &mut non_default);
        for entry in extensions {
            entry.is_used.set(non_default.find(&entry.name).is_some());
        }
    }
    // Last, because a normalized position moves the node.
    let position = attributes.get_or("Position", default.position)?;
    if !kept.position {
        node.set_position(position);
    }
    Ok(())
}

/// Writes the root's settings. Irrlicht's files give the scene a meaningless `Position` and the like, so the real
/// values go into `ml:` attributes.
pub(crate) fn save_root(root: &SceneNode, attributes: &mut Attributes) {
    let default = Transform::IDENTITY;
    let base = base_transform(root);
    attributes.set_unless_default("ml:Name", &*root.name(), "root");
    attributes.set_unless_default("ml:Id", root.id(), -1);
    attributes.set_unless_default("ml:Position", base.position, default.position);
    attributes.set_unless_default("ml:Rotation", base.rotation, default.rotation);
    attributes.set_unless_default("ml:Scale", base.scale, default.scale);
    attributes.set_unless_default("ml:Visible", root.is_visible(), true);
    save_extensions(root, attributes);
}

/// Applies the root's settings. A setting that the file lacks keeps its current value.
pub(crate) fn load_root(root: &SceneNode, attributes: &Attributes) -> Result<()> {
    attributes.apply("ml:Name", |name: String| root.set_name(&name))?;
    attributes.apply("ml:Id", |id| root.set_id(id))?;
    let position = attributes.get_or("ml:Position", root.position())?;
    root.set_rotation(attributes.get_or("ml:Rotation", root.rotation())?);
    root.set_scale(attributes.get_or("ml:Scale", root.scale())?);
    attributes.apply("ml:Visible", |is_visible| root.set_visible(is_visible))?;
    load_extensions(root, attributes)?;
    root.set_position(position);
    Ok(())
}

fn save_extensions(node: &SceneNode, attributes: &mut Attributes) {
    attributes.set_unless_default("ml:Tint", node.tint(), Color::WHITE);
    attributes.set_unless_default("ml:Opacity", node.opacity(), 1.0);
    attributes.set_unless_default("ml:Paused", node.is_paused(), false);
    attributes.set_unless_default("ml:SolidWhenHidden", node.is_solid_when_hidden(), false);
    attributes.set_unless_default("ml:Skew", Vec2Attribute(node.skew()), Vec2Attribute(ZERO));
    attributes.set_unless_default("ml:AxisAngles", Vec2Attribute(node.axis_angles()), Vec2Attribute(ZERO));
    attributes.set_unless_default("ml:ZLean", Vec2Attribute(node.z_lean()), Vec2Attribute(ZERO));

    // These take effect only when the node is put into a sprite layer.
    attributes.set_unless_default("ml:Anchor", Vec2Attribute(node.anchor()), Vec2Attribute(ZERO));
    attributes.set_unless_default("ml:ContentSize", Vec2Attribute(node.content_size()), Vec2Attribute(ZERO));
    attributes.set_unless_default("ml:ContentVisible", node.is_content_visible(), true);
    attributes.set_unless_default("ml:LocalZ", node.local_z(), 0);
    attributes.set_unless_default("ml:GlobalZ", node.global_z(), 0.0);
    attributes.set_unless_default("ml:BlendFunc", PackedBlend(node.blend_func()), PackedBlend(BlendFunc::NORMAL));
    attributes.set_unless_default("ml:CascadesTint", node.cascades_tint(), false);
    attributes.set_unless_default("ml:CascadesOpacity", node.cascades_opacity(), false);
    attributes.set_unless_default("ml:Clips", node.clips(), false);
    if let Some(fractions) = node.normalized_position() {
        attributes.set("ml:NormalizedPosition", Vec2Attribute(fractions));
    } else if attributes.remove("ml:NormalizedPosition") {
        attributes.set("ml:NoNormalizedPosition", true);
    }
    if let Some(stencil) = node.stencil() {
        attributes.set("ml:StencilThreshold", stencil.alpha_threshold);
        attributes.set("ml:StencilInverted", stencil.inverted);
    } else if attributes.remove("ml:StencilThreshold") {
        attributes.remove("ml:StencilInverted");
        attributes.set("ml:NoStencil", true);
    }
}

fn load_extensions(node: &SceneNode, attributes: &Attributes) -> Result<()> {
    // Most nodes have no extension attributes, and each lookup is a linear search.
    if !attributes.names().any(|name| name.contains(':')) {
        return Ok(());
    }
    attributes.apply("ml:Tint", |tint| node.set_tint(tint))?;
    attributes.apply("ml:Opacity", |opacity| node.set_opacity(opacity))?;
    attributes.apply("ml:Paused", |is_paused| node.set_paused(is_paused))?;
    attributes.apply("ml:SolidWhenHidden", |is_solid| node.set_solid_when_hidden(is_solid))?;
    attributes.apply("ml:Skew", |Vec2Attribute(degrees)| node.set_skew(degrees))?;
    attributes.apply("ml:AxisAngles", |Vec2Attribute(degrees)| node.set_axis_angles(degrees))?;
    attributes.apply("ml:ZLean", |Vec2Attribute(lean)| node.set_z_lean(lean))?;
    attributes.apply("ml:Anchor", |Vec2Attribute(anchor)| node.set_anchor(anchor))?;
    attributes.apply("ml:ContentSize", |Vec2Attribute(size)| node.set_content_size(size))?;
    attributes.apply("ml:ContentVisible", |is_visible| node.set_content_visible(is_visible))?;
    attributes.apply("ml:LocalZ", |z| node.set_local_z(z))?;
    attributes.apply("ml:GlobalZ", |z| node.set_global_z(z))?;
    attributes
        .apply("ml:BlendFunc", |packed| node.set_blend_func(unpack_blend_func(packed).unwrap_or(BlendFunc::NORMAL)))?;
    attributes.apply("ml:CascadesTint", |cascades| node.set_cascades_tint(cascades))?;
    attributes.apply("ml:CascadesOpacity", |cascades| node.set_cascades_opacity(cascades))?;
    attributes.apply("ml:Clips", |clips| node.set_clips(clips))?;
    attributes.apply("ml:NormalizedPosition", |Vec2Attribute(fractions)| node.set_normalized_position(fractions))?;
    if attributes.get_or("ml:NoNormalizedPosition", false)? {
        node.clear_normalized_position();
    }
    if attributes.get_or("ml:NoStencil", false)? {
        node.set_stencil(None);
    }
    if let Some(alpha_threshold) = attributes.get("ml:StencilThreshold")? {
        node.set_stencil(Stencil { alpha_threshold, inverted: attributes.get_or("ml:StencilInverted", false)? });
    }
    Ok(())
}

#[derive(PartialEq)]
struct Vec2Attribute(Vec2);

impl ToAttribute for Vec2Attribute {
    const KIND: &'static str = "string";

    fn to_text(&self) -> String {
        format_numbers(&[self.0.x, self.0.y])
    }
}

impl FromAttribute for Vec2Attribute {
    const EXPECTED: &'static str = "two finite numbers";

    fn parse(text: &str) -> Option<Self> {
        parse_numbers(text, 2..=2).map(|numbers| Self(vec2(numbers[0], numbers[1])))
    }
}
