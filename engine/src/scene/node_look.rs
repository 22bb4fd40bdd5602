//! Whether a node is drawn, and in what colours.

use super::SceneNode;
use crate::base::{Color, Handle, accept};
use crate::video::{Material, Texture};

/// A node has one material for each buffer of its mesh, and starts with the mesh's. Without a mesh it has one.
impl SceneNode {
    /// Its own switch, whatever its ancestors' are.
    pub fn is_visible(&self) -> bool {
        self.with_store(|store, slot| store.is_visible(slot))
    }

    /// A hidden node and its descendants are neither drawn nor animated, but their time goes on.
    pub fn set_visible(&self, visible: bool) {
        self.with_store(|store, slot| store.set_visible(slot, visible));
    }

    /// As `set_visible`, but its own animators go on.
    pub(crate) fn set_visible_by_action(&self, visible: bool) {
        self.with_store(|store, slot| store.set_veiled(slot, visible, true));
    }

    /// Whether it is in the scene, and it and all its ancestors are visible.
    pub fn is_truly_visible(&self) -> bool {
        self.with_store(|store, slot| store.is_shown(slot))
    }

    /// The colour that multiplies all that it draws; white unless set.
    pub fn tint(&self) -> Color {
        self.with_store(|store, slot| store.tint(slot)).with_alpha(1.0)
    }

    /// Tints it, but not its children. Channels are kept from 0 to 1, and alpha is ignored. Unlike materials,
    /// different tints do not break a batch.
    pub fn set_tint(&self, tint: Color) {
        if accept("SceneNode::set_tint", &tint) {
            let [r, g, b] = tint.to_rgb().map(|channel| channel.clamp(0.0, 1.0));
            self.with_store(|store, slot| store.set_tint(slot, Color::rgba(r, g, b, store.tint(slot).a)));
        }
    }

    /// From 0, invisible, to 1, the default.
    pub fn opacity(&self) -> f32 {
        self.with_store(|store, slot| store.tint(slot).a)
    }

    /// Fades it, but not its children. Below 1 it is blended and sorted, whatever its material.
    pub fn set_opacity(&self, opacity: f32) {
        if accept("SceneNode::set_opacity", &opacity) {
            self.with_store(|store, slot| store.set_tint(slot, store.tint(slot).with_alpha(opacity.clamp(0.0, 1.0))));
        }
    }

    /// A copy of its first material.
    #[doc(alias = "getMaterial")]
    pub fn material(&self) -> Material {
        self.material_at(0)
    }

    /// A copy of the material of this mesh buffer, or the default if there is no such buffer.
    pub fn material_at(&self, index: usize) -> Material {
        self.with_store(|store, slot| {
            let of_mesh = || Some(store.mesh(slot)?.buffers().get(index)?.material().clone());
            store.own_materials(slot).get(index).cloned().or_else(of_mesh).unwrap_or_default()
        })
    }

    /// Copies of all its materials.
    pub fn materials(&self) -> Vec<Material> {
        self.with_store(|store, slot| match store.mesh(slot).filter(|mesh| !mesh.buffers().is_empty()) {
            Some(mesh) => {
                let (own, buffers) = (store.own_materials(slot), mesh.buffers().iter().enumerate());
                buffers.map(|(index, buffer)| own.get(index).unwrap_or(buffer.material()).clone()).collect()
            }
            None => vec![store.own_materials(slot).first().cloned().unwrap_or_default()],
        })
    }

    /// Replaces all its materials with this one.
    pub fn set_material(&self, material: Material) {
        self.edit_materials(|materials| materials.fill(material));
    }

    /// Lets `edit` change its materials.
    ///
    /// ```
    /// # use marshlight::prelude::*;
    /// # let node = SceneNode::new();
    /// node.edit_materials(|materials| materials.iter_mut().for_each(|material| material.wireframe = true));
    /// ```
    #[doc(alias = "setMaterialFlag", alias = "setMaterialType")]
    pub fn edit_materials(&self, edit: impl FnOnce(&mut [Material])) {
        let mut materials = self.materials();
        edit(&mut materials);
        if materials.iter().all(|material| accept("SceneNode::edit_materials", material)) {
            self.with_store(|store, slot| store.set_materials(slot, materials.into()));
        }
    }

    /// Puts `texture` on all its materials.
    #[doc(alias = "setMaterialTexture")]
    pub fn set_texture(&self, texture: &Handle<Texture>) {
        self.edit_materials(|all| all.iter_mut().for_each(|material| material.texture = Some(texture.grab())));
    }

    /// Goes back to the materials of its mesh.
    pub fn reset_materials(&self) {
        self.with_store(|store, slot| store.set_materials(slot, Box::default()));
    }
}
