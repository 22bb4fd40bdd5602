//! Packs separate metalness and roughness maps into the one map that a physically based material has.

use super::{DerivedImages, SourceImage, pixels};
use crate::base::Result;
use crate::video::Image;

/// The paths of the maps to pack.
#[derive(Clone, Copy)]
pub(in crate::mesh::formats) struct MetallicRoughnessMaps<'a> {
    pub(in crate::mesh::formats) metalness: Option<&'a str>,
    pub(in crate::mesh::formats) roughness: Option<&'a str>,
    /// Whether the roughness map holds glossiness, which is 1 − roughness.
    pub(in crate::mesh::formats) is_gloss: bool,
}

/// A packed map. A channel whose source could not be read is 1 everywhere.
#[derive(Clone)]
pub(in crate::mesh::formats) struct PackedMap {
    pub(in crate::mesh::formats) name: String,
    pub(in crate::mesh::formats) has_metalness: bool,
    pub(in crate::mesh::formats) has_roughness: bool,
}

impl DerivedImages<'_> {
    /// Makes a map with roughness in green and metalness in blue. `None` if neither source can be read.
    pub(in crate::mesh::formats) fn pack(&mut self, maps: MetallicRoughnessMaps<'_>) -> Option<PackedMap> {
        let request = (maps.metalness.map(str::to_owned), maps.roughness.map(str::to_owned), maps.is_gloss);
        if let Some(packed) = self.packed_maps.get(&request) {
            return packed.clone();
        }
        let metalness = maps.metalness.and_then(|path| self.ok_or_omit(self.read(path), "a metalness map"));
        let roughness = maps.roughness.and_then(|path| self.ok_or_omit(self.read(path), "a roughness map"));
        let made = self.make_packed_map([metalness, roughness], maps.is_gloss);
        let packed = self.ok_or_omit(made, "a metalness or roughness map").flatten();
        self.packed_maps.insert(request, packed.clone());
        packed
    }

    fn make_packed_map(&mut self, sources: [Option<SourceImage>; 2], is_gloss: bool) -> Result<Option<PackedMap>> {
        let sizes = sources.iter().flatten().map(|source| source.image.size());
        let Some((width, height)) = sizes.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1))) else { return Ok(None) };
        self.reserve((width, height))?;
        let [metal_name, rough_name] = sources.each_ref().map(|it| it.as_ref().map_or("", |source| &source.name));
        let name = format!("{metal_name}|{rough_name}#metal-{}", if is_gloss { "gloss" } else { "rough" });
        // One image in both slots is packed already, as glTF's are.
        let (metal_channel, rough_channel) = if metal_name == rough_name { (2, 1) } else { (0, 0) };
        let resize = |image: Image| if image.size() == (width, height) { image } else { image.resized(width, height) };
        let [metalness, roughness] = sources.map(|source| source.map(|source| resize(source.image)));

        let mut packed = vec![[u8::MAX; 4]; width as usize * height as usize];
        for (pixel, source) in packed.iter_mut().zip(metalness.iter().flat_map(pixels)) {
            pixel[2] = source[metal_channel];
        }
        for (pixel, source) in packed.iter_mut().zip(roughness.iter().flat_map(pixels)) {
            pixel[1] = if is_gloss { u8::MAX - source[rough_channel] } else { source[rough_channel] };
        }
        self.images.insert(name.clone(), Image::from_rgba(width, height, packed.into_flattened())?);
        Ok(Some(PackedMap { name, has_metalness: metalness.is_some(), has_roughness: roughness.is_some() }))
    }
}
