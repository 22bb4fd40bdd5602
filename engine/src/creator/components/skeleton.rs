//! `sp.Skeleton`.

use super::Component;
use super::behaviour::{Behaviour, clone_behaviour};
use super::property_reader::PropertyReader;
use crate::base::{Error, Result};
use crate::creator::warnings::Warnings;
use crate::creator::{AssetType, Properties};
use crate::scene::SceneNode;
use crate::spine::{Play, Skeleton};

/// The name of the child under which the editor keeps the nodes that are attached to bones.
const ATTACHED_NODES: &str = "ATTACHED_NODE_TREE";

/// Remembers the skin and the animation that it last gave the node, and sets them again only when their properties
/// change. The program may have set others on the node directly.
#[derive(Clone, Default)]
pub(super) struct SkeletonRenderer {
    skin: String,
    animation: String,
}

/// A skeleton that cannot be read gives a warning and an empty node, as any other unreadable dependency does.
pub(super) fn add_node(parent: &SceneNode, properties: &Properties) -> SceneNode {
    // `apply` warns of these properties, once there is a node to name.
    let silent = Warnings::default();
    let properties = PropertyReader::new(properties, "sp.Skeleton", parent, &silent);
    let Some(asset) = properties.asset("skeletonData", &[AssetType::SkeletonData]) else { return parent.add_empty() };
    match asset.skeleton_data(properties.flag_or("premultipliedAlpha", true)) {
        Ok(data) => parent.add_skeleton(&data).into(),
        Err(error) => {
            asset.warnings.warn(&format!("this skeleton is left out: {}", error.cause()));
            parent.add_empty()
        }
    }
}

impl Behaviour for SkeletonRenderer {
    fn apply(&mut self, component: &Component, node: &SceneNode, properties: PropertyReader<'_>) -> Result<()> {
        // `add_node` has used these two properties. Reading them again warns if they are of the wrong type.
        properties.asset("skeletonData", &[AssetType::SkeletonData]);
        properties.flag_or("premultipliedAlpha", true);
        if node.children().iter().any(|child| child.name() == ATTACHED_NODES) {
            properties.warn("attached nodes do not follow their bones, and stay as they were saved");
        }
        let Some(skeleton) = node.downcast::<Skeleton>() else { return Ok(()) };
        // The scene may name a skin or an animation that the latest export of the skeleton lacks.
        let warn = |error: Error| properties.warn(error.cause());
        let skin = properties.text("defaultSkin").unwrap_or_default();
        if std::mem::replace(&mut self.skin, skin.to_owned()) != skin {
            skeleton.set_skin(skin).unwrap_or_else(warn);
        }
        let animation = properties.text("animation").or(properties.text("defaultAnimation")).unwrap_or_default();
        let loops = properties.flag_or("loop", true);
        if std::mem::replace(&mut self.animation, animation.to_owned()) != animation && animation != "<None>" {
            let play = if loops { Play::new(animation).looping() } else { Play::new(animation) };
            skeleton.play(play).and_then(|()| skeleton.with_mut(Skeleton::pose)).unwrap_or_else(warn);
        }
        skeleton.set_speed(if properties.flag_or("paused", false) {
            0.0
        } else {
            properties.number_or("timeScale", 1.0)
        });
        node.set_content_visible(component.is_enabled());
        Ok(())
    }

    clone_behaviour!();
}
