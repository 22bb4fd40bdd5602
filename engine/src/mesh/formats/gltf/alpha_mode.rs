//! glTF's `alphaMode`, and its approximation by the engine's material types.
//!
//! The two do not match. `MaterialType::AlphaTest` has a fixed cutoff of one half, and `Alpha` and `VertexAlpha` each
//! blend by only one of the texture's alpha and the colour's. This file is the only place that makes up for that.

use crate::base::Result;
use crate::io::Json;
use crate::mesh::MaterialData;
use crate::mesh::formats::Omissions;
use crate::video::MaterialType;

/// The default of `alphaCutoff` in the glTF specification.
const DEFAULT_CUTOFF: f32 = 0.5;
/// `MaterialType::AlphaTest` discards a fragment whose alpha is at most this.
const ENGINE_CUTOFF: f32 = 0.5;
/// glTF keeps a fragment that is exactly at its cutoff, so that cutoff is mapped to just above the engine's.
const JUST_ABOVE_ENGINE_CUTOFF: f32 = 0.5001;

/// How a glTF material uses the alpha of its base colour.
#[derive(Clone, Copy)]
pub(super) enum AlphaMode {
    Opaque,
    Mask { cutoff: f32 },
    Blend,
}

impl AlphaMode {
    pub(super) fn read(material: Json<'_>) -> Result<Self> {
        let cutoff = material.get("alphaCutoff").float_or(DEFAULT_CUTOFF)?;
        let modes = [("OPAQUE", Self::Opaque), ("MASK", Self::Mask { cutoff }), ("BLEND", Self::Blend)];
        material.get("alphaMode").choice(&modes)
    }

    /// Sets the type and the colour's alpha of `material`, whose colour and texture must be set already. Whatever the
    /// chosen type cannot draw is reported to `omissions`.
    pub(super) fn apply(self, material: &mut MaterialData, omissions: &Omissions) {
        let has_texture = material.texture.is_some();
        match self {
            Self::Mask { cutoff } if cutoff > 0.0 => {
                material.material_type = MaterialType::AlphaTest;
                material.color.a = (material.color.a * JUST_ABOVE_ENGINE_CUTOFF / cutoff).min(1.0);
                if cutoff < ENGINE_CUTOFF {
                    omissions.add("alpha cutoffs below one half");
                }
            }
            // A mask with a cutoff of 0 keeps every fragment.
            Self::Opaque | Self::Mask { .. } => {
                material.material_type = MaterialType::Solid;
                material.color.a = 1.0;
            }
            Self::Blend if has_texture && material.color.a == 1.0 => material.material_type = MaterialType::Alpha,
            Self::Blend => {
                material.material_type = MaterialType::VertexAlpha;
                if has_texture {
                    omissions.add("a texture's alpha, where the base colour has alpha too");
                }
            }
        }
    }
}
