//! The built-in classes of Creator component: the behaviour of each, and the kind of node that each drawing class
//! needs.

use super::behaviour::Behaviour;
use super::{animation, audio_source, button, canvas, label, layout, mask, particles, skeleton, sprite, widget};
use crate::base::Result;
use crate::creator::document::{SerializedNode, class_of};
use crate::creator::resolver::Resolver;
use crate::scene::SceneNode;

/// Adds a child to `parent`, of the kind that the first drawing component of `serialized` needs.
pub(super) fn add_node<'a>(
    parent: &SceneNode,
    serialized: &SerializedNode<'a>,
    resolver: &mut Resolver<'a>,
) -> Result<SceneNode> {
    for &json in &serialized.components {
        return match class_of(json) {
            "cc.Sprite" => Ok(sprite::add_node(parent)),
            "cc.Label" => Ok(label::add_node(parent)),
            "cc.ParticleSystem" => particles::add_node(parent),
            "sp.Skeleton" => Ok(skeleton::add_node(parent, &resolver.properties(json)?)),
            _ => continue,
        };
    }
    Ok(parent.add_empty())
}

/// A new behaviour for a built-in class. `None` for a script, and for a class that is not supported.
pub(super) fn create_behaviour(class: &str) -> Option<Box<dyn Behaviour>> {
    Some(match class {
        "cc.Sprite" => Box::new(sprite::SpriteRenderer::default()),
        "cc.Label" => Box::new(label::LabelRenderer::default()),
        "cc.LabelOutline" => Box::new(label::LabelOutline),
        "cc.LabelShadow" => Box::new(label::LabelShadow),
        "cc.ParticleSystem" => Box::new(particles::ParticleSystem::default()),
        "sp.Skeleton" => Box::new(skeleton::SkeletonRenderer::default()),
        "cc.Mask" => Box::new(mask::Mask::default()),
        "cc.Canvas" => Box::new(canvas::Canvas),
        "cc.Camera" => Box::new(canvas::Camera::default()),
        "cc.Widget" => Box::new(widget::Widget::default()),
        "cc.Layout" => Box::new(layout::Layout::default()),
        "cc.Button" => Box::new(button::Button::default()),
        "cc.BlockInputEvents" => Box::new(button::BlockInputEvents::default()),
        "cc.Animation" => Box::new(animation::Animation::default()),
        "cc.AudioSource" => Box::new(audio_source::AudioSource::default()),
        _ => return None,
    })
}
