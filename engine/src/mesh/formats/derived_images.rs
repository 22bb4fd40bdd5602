//! Derives images from a material's opacity and bump maps.
//!
//! An engine material has one texture for colour and alpha, and one for normals. An opacity map is therefore merged
//! into the diffuse texture's alpha, and a height map is converted to a normal map. The results are plain images in
//! `MeshData::images`; no texture is created here.
//!
//! A derived image is named after its source files and the operation, as in `paint.png|mask.png#opacity`. Scene files
//! store that name, so it must stay the same from one load to the next.

#[cfg(feature = "fbx")]
pub(super) mod metallic_roughness;

use std::collections::{HashMap, HashSet};
use std::io::Cursor;
use std::path::{Path, PathBuf};

use cgmath::InnerSpace;
use image::{ImageDecoder, ImageFormat, ImageReader};

use super::Omissions;
use crate::base::{Color, ErrorKind, Result, vec3};
use crate::io::FileSystem;
use crate::mesh::MaterialData;
use crate::video::{BlendFactor, BlendFunc, Decoding, Image, MaterialType, Relief, TextureFile};

/// Alpha blending by the product of the texture's alpha and the vertex alpha.
pub(super) const TEXTURE_AND_VERTEX_ALPHA: MaterialType =
    MaterialType::Blend(BlendFunc::new(BlendFactor::SourceAlpha, BlendFactor::OneMinusSourceAlpha));

/// The height of white above black in a height map, in texels, at a bump strength of 1. No format specifies it.
const BUMP_HEIGHT_PIXELS: f32 = 2.0;

/// A file's bump strength is clamped to this magnitude.
const MAX_BUMP_STRENGTH: f32 = 100.0;

/// The channel of an opacity map that holds the opacity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum OpacityChannel {
    /// Alpha if the image has any, and otherwise luminance.
    #[default]
    Automatic,
    Red,
    Green,
    Blue,
    Alpha,
    /// The plain mean of red, green and blue.
    Luminance,
    InverseLuminance,
    /// Alpha if the image has any. Otherwise black is transparent and every other colour is opaque.
    BlackColorKey,
}

impl OpacityChannel {
    /// The suffix of a derived image's name. Saved scenes hold these strings, so they must not change.
    fn name_suffix(self) -> &'static str {
        match self {
            Self::Automatic => "",
            Self::Red => "-red",
            Self::Green => "-green",
            Self::Blue => "-blue",
            Self::Alpha => "-alpha",
            Self::Luminance => "-brightness",
            Self::InverseLuminance => "-darkness",
            Self::BlackColorKey => "-key",
        }
    }

    fn opacity(self, [r, g, b, a]: [u8; 4]) -> u8 {
        let luminance = ((u16::from(r) + u16::from(g) + u16::from(b)) / 3) as u8;
        match self {
            Self::Red => r,
            Self::Green => g,
            Self::Blue => b,
            Self::Alpha => a,
            Self::Automatic | Self::Luminance => luminance,
            Self::InverseLuminance => u8::MAX - luminance,
            Self::BlackColorKey if [r, g, b] == [0; 3] => 0,
            Self::BlackColorKey => u8::MAX,
        }
    }
}

/// A texture whose alpha channel holds a material's opacity.
#[derive(Clone)]
struct AlphaTexture {
    name: String,
    /// The cheapest material type that draws the texture's alpha correctly.
    material_type: MaterialType,
}

#[derive(PartialEq, Eq, Hash)]
struct OpacityRequest {
    texture: Option<String>,
    map: String,
    channel: OpacityChannel,
}

#[derive(PartialEq, Eq, Hash)]
struct BumpRequest {
    map: String,
    strength_bits: u32,
}

/// A decoded image file that a material refers to.
struct SourceImage {
    /// The path that the model gives, with the file's name as it is spelled where it was found.
    name: String,
    image: Image,
    /// Where the file was found. `None` for an image inside the model's file.
    path: Option<PathBuf>,
    has_alpha_channel: bool,
}

/// The images that are derived for one model's materials. Each is made once, however many materials use it.
pub(super) struct DerivedImages<'a> {
    model: &'a Path,
    files: &'a FileSystem,
    omissions: &'a Omissions,
    images: HashMap<String, Image>,
    image_bytes: u64,
    /// `None` for a request that failed, so that it is not tried again.
    alpha_textures: HashMap<OpacityRequest, Option<AlphaTexture>>,
    /// The name of each normal map. `None` for a request that failed.
    normal_maps: HashMap<BumpRequest, Option<String>>,
    /// The names in `images` that came from inside the model's file, and whether each has an alpha channel.
    embedded: HashMap<String, bool>,
    /// Keyed by the metalness map, the roughness map, and whether that holds glossiness.
    #[cfg(feature = "fbx")]
    packed_maps: HashMap<(Option<String>, Option<String>, bool), Option<metallic_roughness::PackedMap>>,
}

impl<'a> DerivedImages<'a> {
    pub(super) fn new(model: &'a Path, files: &'a FileSystem, omissions: &'a Omissions) -> Self {
        Self {
            model,
            files,
            omissions,
            images: HashMap::new(),
            image_bytes: 0,
            alpha_textures: HashMap::new(),
            normal_maps: HashMap::new(),
            embedded: HashMap::new(),
            #[cfg(feature = "fbx")]
            packed_maps: HashMap::new(),
        }
    }

    /// The derived images and their names, for [`MeshData::images`](crate::mesh::MeshData::images).
    pub(super) fn into_images(self) -> Vec<(String, Image)> {
        self.images.into_iter().collect()
    }

    /// As `into_images`, without the images that only served to derive others.
    pub(super) fn into_images_of(self, materials: &[MaterialData]) -> Vec<(String, Image)> {
        let mut used = HashSet::new();
        for material in materials {
            used.extend(material.texture.iter().chain(&material.second_texture));
            used.extend(material.pbr.iter().flat_map(|pbr| pbr.maps()).map(|(_, map)| &map.texture));
        }
        self.images.into_iter().filter(|(name, _)| used.contains(name)).collect()
    }

    /// Decodes image `number` of those inside the model's file, and returns a name that serves as its path. A damaged
    /// image is reported as an omission. `file_name` tells the format of an image that has no signature.
    pub(super) fn embed(&mut self, number: usize, file_name: &str, bytes: &[u8]) -> Result<Option<String>> {
        let name = format!("{}#image{number}", self.model.file_name().unwrap_or_default().to_string_lossy());
        if !self.embedded.contains_key(&name) {
            let decoded = match TextureFile::decode(bytes, file_name.as_ref(), Decoding::of(self.files)) {
                Err(error) if error.kind() == ErrorKind::LimitExceeded => return Err(error),
                decoded => self.ok_or_omit(decoded, "an embedded texture"),
            };
            let Some(decoded) = decoded else { return Ok(None) };
            self.reserve(decoded.image.size())?;
            self.images.insert(name.clone(), decoded.image);
            self.embedded.insert(name.clone(), has_alpha_channel(bytes));
        }
        Ok(Some(name))
    }

    /// Gives `material` the opacity map at the path `map`, which may be the material's diffuse texture. A map that
    /// cannot be read is reported as an omission.
    pub(super) fn apply_opacity(&mut self, material: &mut MaterialData, map: &str, channel: OpacityChannel) {
        let request = OpacityRequest { texture: material.texture.clone(), map: map.to_owned(), channel };
        let texture = self.alpha_textures.get(&request).cloned().unwrap_or_else(|| {
            let made = self.make_alpha_texture(&request);
            let made = self.ok_or_omit(made, "an opacity map");
            self.alpha_textures.insert(request, made.clone());
            made
        });
        let Some(texture) = texture else { return };
        material.texture = Some(texture.name);
        material.material_type = match (material.material_type, texture.material_type) {
            (current, MaterialType::Solid) => current,
            (MaterialType::Solid, by_texture) => by_texture,
            (MaterialType::VertexAlpha, _) => TEXTURE_AND_VERTEX_ALPHA,
            (current, _) => current,
        };
    }

    /// Gives `material` the bump map at the path `map`. Exporters put height maps and normal maps in the same slot, so
    /// the image's content decides which it is.
    pub(super) fn apply_bump(&mut self, material: &mut MaterialData, map: &str, strength: f32) {
        if let Some(name) = self.normal_map(map, strength) {
            material.second_texture = Some(name);
            material.relief = Relief::NormalMap;
        }
    }

    /// The name of a normal map for `map`, which holds heights or normals.
    pub(super) fn normal_map(&mut self, map: &str, strength: f32) -> Option<String> {
        if strength == 0.0 {
            return None;
        }
        let strength = strength.clamp(-MAX_BUMP_STRENGTH, MAX_BUMP_STRENGTH);
        let request = BumpRequest { map: map.to_owned(), strength_bits: strength.to_bits() };
        self.normal_maps.get(&request).cloned().unwrap_or_else(|| {
            let made = self.make_normal_map(map, strength);
            let made = self.ok_or_omit(made, "a bump map");
            self.normal_maps.insert(request, made.clone());
            made
        })
    }

    /// The value of `result`. An error is listed among the omissions, after `what` was being read.
    fn ok_or_omit<T>(&self, result: Result<T>, what: &str) -> Option<T> {
        if let Err(error) = &result {
            self.omissions.add(&format!("{what} ({error})"));
        }
        result.ok()
    }

    fn make_alpha_texture(&mut self, request: &OpacityRequest) -> Result<AlphaTexture> {
        let mask = self.read(&request.map)?;
        let locate = |path: &String| self.files.locate_beside(self.model, path.as_ref()).ok();
        let diffuse_path = request.texture.as_ref().filter(|&path| {
            *path == request.map || locate(path).is_some_and(|location| Some(location.path) == mask.path)
        });
        // A separate mask is often saved with an alpha channel that it does not use, so an opaque one is ignored. If
        // the mask is the diffuse texture itself, its alpha channel always counts.
        let has_alpha = pixels(&mask.image).iter().any(|pixel| pixel[3] < u8::MAX)
            || (diffuse_path.is_some() && mask.has_alpha_channel);
        let channel = match request.channel {
            OpacityChannel::Automatic | OpacityChannel::BlackColorKey if has_alpha => OpacityChannel::Alpha,
            channel => channel,
        };
        if let Some(name) = diffuse_path
            && channel == OpacityChannel::Alpha
        {
            return Ok(AlphaTexture { name: name.clone(), material_type: material_type_for_alpha(&mask.image) });
        }

        let diffuse = request.texture.as_deref().and_then(|path| self.ok_or_omit(self.read(path), "a texture"));
        let (diffuse_name, diffuse) = match diffuse {
            Some(source) => (source.name, source.image),
            None => (String::new(), Image::from_fn(1, 1, |_, _| Color::WHITE)),
        };
        let width = diffuse.size().0.max(mask.image.size().0);
        let height = diffuse.size().1.max(mask.image.size().1);
        self.reserve((width, height))?;
        let resize = |image: Image| if image.size() == (width, height) { image } else { image.resized(width, height) };
        let [diffuse, opacity] = [diffuse, mask.image].map(resize);
        let mut merged = pixels(&diffuse).to_vec();
        for (pixel, &mask_pixel) in merged.iter_mut().zip(pixels(&opacity)) {
            pixel[3] = channel.opacity(mask_pixel);
        }
        let image = Image::from_rgba(width, height, merged.into_flattened())?;
        let name = format!("{diffuse_name}|{}#opacity{}", mask.name, request.channel.name_suffix());
        let material_type = material_type_for_alpha(&image);
        self.images.insert(name.clone(), image);
        Ok(AlphaTexture { name, material_type })
    }

    /// Returns the name of a normal map for `map`. A normal map at a strength of 1 is used as it is.
    fn make_normal_map(&mut self, map: &str, strength: f32) -> Result<String> {
        let SourceImage { name, image, .. } = self.read(map)?;
        let holds_normals = is_normal_map(&image);
        if holds_normals && strength == 1.0 {
            return Ok(map.to_owned());
        }
        self.reserve(image.size())?;
        let normals = if holds_normals {
            scale_normal_map(&image, strength)
        } else {
            image.to_normal_map(BUMP_HEIGHT_PIXELS * strength)
        };
        let name = format!("{name}#bump{strength}");
        self.images.insert(name.clone(), normals);
        Ok(name)
    }

    fn read(&self, path: &str) -> Result<SourceImage> {
        if let (Some(&has_alpha_channel), Some(image)) = (self.embedded.get(path), self.images.get(path)) {
            return Ok(SourceImage { name: path.to_owned(), image: image.clone(), path: None, has_alpha_channel });
        }
        let file = self.files.read_beside(self.model, path)?;
        let image = TextureFile::decode(file.bytes(), file.path(), Decoding::of(self.files))?.image;
        let folder = &path[..path.rfind(['/', '\\']).map_or(0, |slash| slash + 1)];
        let name = folder.replace('\\', "/") + &file.path().file_name().unwrap_or_default().to_string_lossy();
        Ok(SourceImage {
            name,
            image,
            path: Some(file.path().to_owned()),
            has_alpha_channel: has_alpha_channel(file.bytes()),
        })
    }

    /// Counts an image of this size against the limit. A few files can be combined in many ways, so all the images that
    /// a model derives share the limit of one image.
    fn reserve(&mut self, (width, height): (u32, u32)) -> Result<()> {
        let total = self.image_bytes.saturating_add(4 * u64::from(width) * u64::from(height));
        self.files.limits().check_image_bytes(total)?;
        self.image_bytes = total;
        Ok(())
    }
}

fn pixels(image: &Image) -> &[[u8; 4]] {
    image.rgba().as_chunks().0
}

fn has_alpha_channel(file: &[u8]) -> bool {
    // A TGA file has no signature.
    let format = image::guess_format(file).unwrap_or(ImageFormat::Tga);
    let decoder = ImageReader::with_format(Cursor::new(file), format).into_decoder();
    decoder.is_ok_and(|decoder| decoder.color_type().has_alpha())
}

/// Chooses between opaque, alpha-tested and alpha-blended drawing for `image`.
///
/// Foliage and fences are translucent only along their edges. They get the alpha test, which writes depth and casts
/// shadows. An image with translucent areas is blended.
fn material_type_for_alpha(image: &Image) -> MaterialType {
    const TRANSLUCENT_ALPHAS: std::ops::Range<u8> = 8..248;
    /// A translucent pixel is in an area, not on an edge, if those this far away on all four sides are translucent too.
    const EDGE_PIXELS: usize = 2;
    /// In a cut-out, at most one pixel in this many is translucent, and at most one in this many of those is in an
    /// area.
    const CUTOUT_RATIO: usize = 8;

    let pixels = pixels(image);
    let width = image.size().0 as usize;
    if pixels.iter().all(|pixel| pixel[3] == u8::MAX) {
        return MaterialType::Solid;
    }
    let is_translucent = |index: usize| pixels.get(index).is_some_and(|pixel| TRANSLUCENT_ALPHAS.contains(&pixel[3]));
    let mut translucent = 0;
    let mut in_areas = 0;
    for index in (0..pixels.len()).filter(|&index| is_translucent(index)) {
        let steps = [EDGE_PIXELS, EDGE_PIXELS * width];
        let mut neighbours = steps.into_iter().flat_map(|step| [index.wrapping_sub(step), index + step]);
        translucent += 1;
        in_areas += usize::from(neighbours.all(is_translucent));
    }
    let is_cutout = translucent <= pixels.len() / CUTOUT_RATIO && in_areas <= translucent / CUTOUT_RATIO;
    if is_cutout { MaterialType::AlphaTest } else { MaterialType::Alpha }
}

/// Tells a normal map from a height map, which is grey. Tangent-space normals point out of the surface, so a normal map
/// is far more blue than red or green, unless it stores only red and green, as BC5 does.
fn is_normal_map(image: &Image) -> bool {
    let [red, green, blue] =
        [0, 1, 2].map(|channel| pixels(image).iter().map(|pixel| u64::from(pixel[channel])).sum::<u64>());
    blue * 3 > (red + green) * 2 || (blue == 0 && red > 0 && green > 0)
}

/// A copy of a normal map with its slopes multiplied by `strength`. A missing blue channel is reconstructed.
fn scale_normal_map(normals: &Image, strength: f32) -> Image {
    let (width, height) = normals.size();
    Image::from_fn(width, height, |x, y| {
        let [r, g, b, _] = normals.pixel(x, y).unwrap_or_default().map(|level| f32::from(level) / 127.5 - 1.0);
        let has_blue = b > -1.0;
        let z = if has_blue { b } else { (1.0 - r * r - g * g).max(0.0).sqrt() };
        let normal = vec3(r * strength, g * strength, z).normalize() / 2.0;
        Color::rgb(0.5 + normal.x, 0.5 + normal.y, 0.5 + normal.z)
    })
}
