//! A stored environment: the neutral one, or a PNG whose alpha is each pixel's exponent, as in a Radiance file.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use image::ImageFormat;

use super::{AssetType, DATA, Sharing, in_asset};
use crate::base::{Handle, Result};
use crate::io::from_base64;
use crate::irr::assets::budget::Budget;
use crate::irr::assets::load_context::LoadContext;
use crate::irr::assets::save_context::SaveContext;
use crate::irr::format::attributes::Attributes;
use crate::video::{Decoding, Environment, EnvironmentOrigin, HdrImage, TextureFile};

/// The name to write for `environment`: the path of its file, or else the name under which this stores it.
pub(crate) fn save_environment(context: &SaveContext<'_>, environment: &Handle<Environment>) -> Result<String> {
    if let EnvironmentOrigin::File(file) = &environment.origin
        && let Some(path) = context.path_of(file)
    {
        return Ok(path);
    }
    context.stored.name_of(environment, || {
        let is_neutral = matches!(environment.origin, EnvironmentOrigin::Neutral);
        let mut attributes = Attributes::new();
        if is_neutral {
            attributes.set("Neutral", true);
        } else {
            attributes.set("Name", environment.name());
            attributes.set(DATA, STANDARD.encode(environment.panorama.image().rgbe().encode(ImageFormat::Png)?));
        }
        let added = context.stored.add(AssetType::Environment, Sharing::Merge, attributes);
        if added.is_new && !is_neutral {
            context.charge(|budget| charge(budget, environment.size()))?;
        }
        Ok(added.name)
    })
}

pub(crate) fn load_environment(context: &LoadContext<'_>, asset: &Attributes) -> Result<Handle<Environment>> {
    let services = &context.scene().services;
    in_asset(asset, || {
        if asset.get_or("Neutral", false)? {
            return services.driver.neutral_environment();
        }
        let png = from_base64(asset.text(DATA).unwrap_or_default())?;
        let rgbe = TextureFile::decode(&png, "stored.png".as_ref(), Decoding::of(&services.files))?.image;
        charge(&context.budget, rgbe.size())?;
        services.driver.create_environment(asset.text("Name").unwrap_or_default(), HdrImage::from_rgbe(rgbe))
    })
}

/// Even a panorama of one pixel gets a cube map, so each counts as the largest of those too.
fn charge(budget: &Budget, size: (u32, u32)) -> Result<()> {
    const MAX_CUBE_MAP_BYTES: usize = 8 << 20;
    budget.add_image(size)?;
    budget.add_unpacked_bytes(MAX_CUBE_MAP_BYTES)
}
