//! The built-in kind of 2D layer. Drawing knows it only through [`ISceneNode::as_layer`].

use super::{CloneMap, ISceneNode, LayerCamera, LayerSettings, Node, SceneNode};

/// The node kind whose descendants are painted in 2D, in order, with no depth test among themselves. A layer is an
/// overlay, or a plane in the 3D scene. Its settings are on [`SpriteLayerNode`](crate::sprite::SpriteLayerNode).
///
/// Overlays are drawn after the 3D scene, in the order of siblings, and need no camera. A layer inside another is an
/// ordinary node of the outer one.
#[derive(Clone, Debug)]
pub struct SpriteLayer {
    pub(crate) settings: LayerSettings,
}

impl ISceneNode for SpriteLayer {
    fn as_layer(&self) -> Option<LayerSettings> {
        Some(self.settings.clone())
    }

    fn outlives_device(&mut self) -> bool {
        true
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        map.remap(&mut self.settings);
    }
}

impl Node<SpriteLayer> {
    pub(crate) fn settings(&self) -> LayerSettings {
        self.get_or(LayerSettings::overlay(), |layer| layer.settings.clone())
    }

    /// As [`LayerSettings::with_cameras`].
    pub(crate) fn set_cameras(&self, cameras: &[LayerCamera]) {
        let settings = self.settings();
        if settings.cameras() != cameras {
            self.set(|layer| layer.settings = settings.with_cameras(cameras));
        }
    }
}

impl SceneNode {
    /// The node's [`enclosing_layer`](Self::enclosing_layer), which may be the node itself, if that is a [`SpriteLayer`].
    pub fn sprite_layer(&self) -> Option<Node<SpriteLayer>> {
        self.enclosing_layer()?.downcast()
    }
}
