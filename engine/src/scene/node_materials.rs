//! A node's visibility, tint, opacity and materials.

use super::SceneNode;
use crate::base::{Color, Handle, check_finite, for_each_despite_panics};
use crate::video::{Material, Texture};

/// A node has one material for each buffer of its mesh, and starts with the mesh's. A node without a mesh has one
/// material.
impl SceneNode {
    /// The node's own visibility flag, whatever its ancestors' are.
    pub fn is_visible(&self) -> bool {
        self.with_store(|store, slot| store.is_visible(slot))
    }

    /// Shows or hides the node. A hidden node and its descendants are neither drawn nor animated, but their time goes
    /// on.
    ///
    /// If one of the node's own animators hides it, the node's animators keep running, so they can show it again.
    pub fn set_visible(&self, visible: bool) {
        self.with_store(|store, slot| store.set_visible(slot, visible));
    }

    /// Whether the node is in the scene, and it and all its ancestors are visible.
    pub fn is_truly_visible(&self) -> bool {
        self.with_store(|store, slot| store.is_visible_in_tree(slot))
    }

    /// The colour that multiplies all that the node draws; white unless set.
    pub fn tint(&self) -> Color {
        self.with_store(|store, slot| store.tint(slot)).with_alpha(1.0)
    }

    /// Tints the node, but not its children. Channels are clamped to 0 to 1, and alpha is ignored. Unlike materials,
    /// different tints do not break a batch.
    pub fn set_tint(&self, tint: Color) {
        if check_finite("SceneNode::set_tint", &tint) {
            let [r, g, b] = tint.to_rgb().map(|channel| channel.clamp(0.0, 1.0));
            self.with_store(|store, slot| store.set_tint(slot, Color::rgba(r, g, b, store.tint(slot).a)));
        }
    }

    /// The node's opacity, from 0, invisible, to 1, the default.
    pub fn opacity(&self) -> f32 {
        self.with_store(|store, slot| store.tint(slot).a)
    }

    /// Fades the node, but not its children. Below 1 the node is blended and depth-sorted, whatever its material.
    pub fn set_opacity(&self, opacity: f32) {
        if check_finite("SceneNode::set_opacity", &opacity) {
            self.with_store(|store, slot| store.set_tint(slot, store.tint(slot).with_alpha(opacity.clamp(0.0, 1.0))));
        }
    }

    /// A copy of the node's first material.
    #[doc(alias = "getMaterial")]
    pub fn material(&self) -> Material {
        self.material_at(0)
    }

    /// A copy of the material of this mesh buffer, or the default if there is no such buffer.
    pub fn material_at(&self, index: usize) -> Material {
        self.with_store(|store, slot| {
            let of_mesh = || Some(store.mesh(slot)?.buffers().get(index)?.material().clone());
            store.material_overrides(slot).get(index).cloned().or_else(of_mesh).unwrap_or_default()
        })
    }

    /// How many materials the node has. It is at least 1.
    #[doc(alias = "getMaterialCount")]
    pub fn material_count(&self) -> usize {
        self.with_store(|store, slot| store.mesh(slot).map_or(1, |mesh| mesh.buffers().len().max(1)))
    }

    /// Copies of all the node's materials.
    pub fn materials(&self) -> Vec<Material> {
        let mut materials = Vec::new();
        self.copy_materials_into(&mut materials);
        materials
    }

    fn copy_materials_into(&self, materials: &mut Vec<Material>) {
        self.with_store(|store, slot| {
            let overrides = store.material_overrides(slot);
            match store.mesh(slot).filter(|mesh| !mesh.buffers().is_empty()) {
                Some(mesh) => {
                    let buffers = mesh.buffers().iter().enumerate();
                    materials.extend(
                        buffers.map(|(index, buffer)| overrides.get(index).unwrap_or(buffer.material()).clone()),
                    );
                }
                None => materials.push(overrides.first().cloned().unwrap_or_default()),
            }
        });
    }

    /// Replaces all the node's materials with this one.
    pub fn set_material(&self, material: Material) {
        self.edit_materials(|materials| materials.fill(material));
    }

    /// Lets `edit` change the node's materials.
    ///
    /// ```
    /// # use marshlight::prelude::*;
    /// # let node = SceneNode::new();
    /// node.edit_materials(|materials| {
    ///     for material in materials {
    ///         material.wireframe = true;
    ///     }
    /// });
    /// ```
    #[doc(alias = "setMaterialFlag", alias = "setMaterialType")]
    pub fn edit_materials(&self, edit: impl FnOnce(&mut [Material])) {
        // The list's memory is reused, so that a material can be animated with no allocation.
        let mut materials = self.with_store(|store, _| std::mem::take(store.material_scratch()));
        self.copy_materials_into(&mut materials);
        edit(&mut materials);
        if materials.iter().all(|material| check_finite("SceneNode::edit_materials", material)) {
            self.edit_flags(|edits| edits.materials = true);
            self.edit_store(|store, slot, released| store.swap_materials(slot, &mut materials, released));
        }
        for_each_despite_panics(materials.drain(..), drop);
        self.with_store(|store, _| *store.material_scratch() = materials);
    }

    /// Sets the first texture of all the node's materials.
    #[doc(alias = "setMaterialTexture")]
    pub fn set_texture(&self, texture: &Handle<Texture>) {
        self.edit_materials(|materials| {
            for material in materials {
                material.texture = Some(texture.grab());
            }
        });
    }

    /// Drops the node's material overrides, so that it uses its mesh's materials again.
    pub fn reset_materials(&self) {
        self.edit_flags(|edits| edits.materials = true);
        self.edit_store(|store, slot, released| store.set_materials(slot, Box::default(), released));
    }
}
