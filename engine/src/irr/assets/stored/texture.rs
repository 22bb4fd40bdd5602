//! Stored textures. One is a PNG, a render target, or a reference to a `File` with an alpha mode that the file cannot
//! express.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use image::ImageFormat;

use super::{AssetType, DATA, Sharing, in_asset, with_header};
use crate::base::{Error, ErrorKind, Handle, Result};
use crate::io::from_base64;
use crate::irr::assets::load_context::LoadContext;
use crate::irr::assets::save_context::SaveContext;
use crate::irr::format::attributes::Attributes;
use crate::irr::format::values::TexturePath;
use crate::video::{Alpha, ColorSpace, Decoding, Image, Texture, TextureFile, TextureOrigin};

const ALPHAS: [(&str, Alpha); 3] =
    [("AsStored", Alpha::AsStored), ("Premultiply", Alpha::Premultiply), ("IsPremultiplied", Alpha::IsPremultiplied)];

/// The name to write for a texture that is loaded from `path`. This is the path itself, which Irrlicht can resolve,
/// unless the scene already uses that file with another `alpha`.
pub(crate) fn save_texture_file(context: &SaveContext<'_>, path: String, alpha: Alpha) -> String {
    let first_alpha = *context.stored.alphas.borrow_mut().entry(path.clone()).or_insert(alpha);
    if first_alpha == alpha && alpha == Alpha::AsStored {
        return path;
    }
    let mut content = Attributes::new();
    content.set("File", TexturePath(path.clone()));
    content.set_choice("Alpha", &ALPHAS, alpha);
    if first_alpha != alpha {
        return context.stored.add(AssetType::Texture, Sharing::Merge, content).name;
    }
    let asset = with_header(TexturePath(path.clone()), AssetType::Texture, content);
    context.stored.by_name.borrow_mut().insert(path.clone(), asset);
    path
}

/// Stores the texture's pixels.
pub(crate) fn save_texture(context: &SaveContext<'_>, texture: &Handle<Texture>) -> Result<String> {
    context.stored.name_of(texture, || {
        let cannot_save =
            |cause: &str| context.cannot_save(format!("its texture {:?} cannot be stored: {cause}", texture.name()));
        let pixels =
            context.scene().services.driver.read_texture(texture).map_err(|error| cannot_save(error.cause()))?;
        let mut attributes = Attributes::new();
        attributes.set("Name", texture.name());
        if texture.is_render_target() {
            attributes.set("RenderTarget", true);
            let (width, height) = texture.size();
            attributes.set("Width", width);
            attributes.set("Height", height);
        } else {
            attributes.set("Premultiplied", texture.is_premultiplied());
        }
        match pixels {
            Some(pixels) => attributes.set(DATA, STANDARD.encode(pixels.encode(ImageFormat::Png)?)),
            None if texture.is_render_target() => {}
            None => return Err(cannot_save("its file is gone, and the Null driver has no copy of the pixels")),
        }
        let sharing = if texture.is_render_target() { Sharing::KeepApart } else { Sharing::Merge };
        let added = context.stored.add(AssetType::Texture, sharing, attributes);
        if added.is_new {
            context.charge(|budget| budget.add_image(texture.size()))?;
        }
        Ok(added.name)
    })
}

/// `space` is the form in which the file's materials read the texture.
pub(crate) fn load_texture(
    context: &LoadContext<'_>,
    asset: &Attributes,
    space: ColorSpace,
) -> Result<Handle<Texture>> {
    let services = &context.scene().services;
    let driver = &services.driver;
    if let Some(path) = asset.text("File") {
        return match asset.choice("Alpha", &ALPHAS).unwrap_or(Alpha::AsStored) {
            Alpha::AsStored => driver.texture_beside_in(context.file(), path, space),
            alpha => driver.texture_beside_with(context.file(), path, alpha),
        };
    }
    in_asset(asset, || {
        let name = asset.text("Name").unwrap_or_default();
        let decode =
            |text| TextureFile::decode(&from_base64(text)?, "stored.png".as_ref(), Decoding::of(&services.files));
        let pixels = asset.text(DATA).map(decode).transpose()?.map(|file| file.image);
        if asset.get_or("RenderTarget", false)? {
            let side = |name| asset.get_or(name, 0).map(|side: i32| side.max(0).unsigned_abs());
            let (width, height) = pixels.as_ref().map_or((side("Width")?, side("Height")?), Image::size);
            context.budget.add_image((width, height))?;
            let target = driver.add_render_target(name, width, height)?;
            if let Some(pixels) = pixels {
                driver.update_texture(&target, 0, 0, &pixels)?;
            }
            return Ok(target);
        }
        let pixels = pixels.ok_or_else(|| Error::new(ErrorKind::Malformed, "it has neither a File nor Data"))?;
        context.budget.add_image(pixels.size())?;
        let premultiplied = asset.get_or("Premultiplied", false)?;
        match find_identical_texture(context, name, &pixels, premultiplied) {
            Some(added) => Ok(added),
            None if premultiplied => driver.create_texture(name, &pixels, true),
            None => driver.create_texture_in(name, &pixels, space),
        }
    })
}

/// The texture that the program has added under `name`, if it is the same as the stored one.
fn find_identical_texture(
    context: &LoadContext<'_>,
    name: &str,
    pixels: &Image,
    premultiplied: bool,
) -> Option<Handle<Texture>> {
    let driver = &context.scene().services.driver;
    let added = driver.texture_cache().get(name.as_ref())?;
    let has_same_settings = matches!(added.origin, TextureOrigin::Pixels) && added.is_premultiplied() == premultiplied;
    (has_same_settings && driver.read_texture(&added).ok()?.as_ref() == Some(pixels)).then_some(added)
}
