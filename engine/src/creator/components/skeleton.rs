//! `sp.Skeleton`.

use super::{Behaviour, Component};
use crate::base::Result;
use crate::creator::Properties;
use crate::scene::SceneNode;
use crate::spine::{Play, Skeleton};

/// What was last given to the node. Only a change is given again, since the program may have set its own.
#[derive(Default)]
pub(super) struct SkeletonLook {
    skin: String,
    animation: String,
}

/// One that cannot be read is a warning, as any other dependency is.
pub(super) fn add(parent: &SceneNode, saved: &Properties) -> Result<SceneNode> {
    let premultiplied = saved.flag_or("premultipliedAlpha", true)?;
    let data = saved.optional_asset("skeletonData").and_then(|asset| {
        let data = asset.skeleton_data(premultiplied);
        data.inspect_err(|error| asset.loader.registry.warn_once(format!("a skeleton is left out: {error}"))).ok()
    });
    Ok(data.map_or_else(|| parent.add_empty(), |data| parent.add_skeleton(&data).into()))
}

impl Behaviour for SkeletonLook {
    fn apply(&mut self, own: &Component, node: &SceneNode) -> Result<()> {
        let (Some(skeleton), saved) = (node.downcast::<Skeleton>(), own.properties()) else { return Ok(()) };
        // An export may have lost a name that the scene still has.
        let warn = |error| own.loader.registry.warn_once(own.blame(node, error).to_string());
        let skin = saved.text("defaultSkin").unwrap_or_default();
        if std::mem::replace(&mut self.skin, skin.to_owned()) != skin {
            skeleton.set_skin(skin).unwrap_or_else(warn);
        }
        let animation = saved.text("animation").or(saved.text("defaultAnimation")).unwrap_or_default();
        if std::mem::replace(&mut self.animation, animation.to_owned()) != animation && animation != "<None>" {
            let play = if saved.flag_or("loop", true)? { Play::new(animation).looping() } else { Play::new(animation) };
            skeleton.play(play).and_then(|()| skeleton.with_mut(Skeleton::pose)).unwrap_or_else(warn);
        }
        skeleton.set_speed(if saved.flag_or("paused", false)? { 0.0 } else { saved.number_or("timeScale", 1.0)? });
        node.set_content_visible(own.is_enabled());
        Ok(())
    }
}
