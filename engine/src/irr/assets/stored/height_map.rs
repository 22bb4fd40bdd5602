//! A stored height map: its width, its depth and its heights.

use super::binary::{BinaryWriter, decode_data, read_list};
use super::{AssetType, in_asset};
use crate::base::{Handle, Result};
use crate::io::Reader;
use crate::irr::assets::load_context::LoadContext;
use crate::irr::assets::save_context::SaveContext;
use crate::irr::format::attributes::Attributes;
use crate::nodes::HeightMap;

pub(crate) fn save_height_map(context: &SaveContext<'_>, map: &Handle<HeightMap>) -> Result<String> {
    context.stored.name_of(map, || {
        let mut writer = BinaryWriter::default();
        let (width, depth) = map.size();
        writer.u32(width);
        writer.u32(depth);
        writer.index(map.heights().len());
        writer.floats(map.heights());
        writer.store(context, AssetType::HeightMap, Attributes::new())
    })
}

pub(crate) fn load_height_map(context: &LoadContext<'_>, asset: &Attributes) -> Result<Handle<HeightMap>> {
    in_asset(asset, || {
        let bytes = decode_data(context, asset)?;
        let mut reader = Reader::new(&bytes);
        HeightMap::new(reader.u32()?, reader.u32()?, read_list(&mut reader, Reader::f32)?)
    })
}
