//! The scene's fog as attributes.

use crate::base::Result;
use crate::irr::{Attributes, LoadContext};
use crate::video::{Fog, FogType};

const FOG_TYPES: [(&str, FogType); 3] =
    [("FogLinear", FogType::Linear), ("FogExp", FogType::Exp), ("FogExp2", FogType::Exp2)];

/// Reads the fog of a scene's record. A setting that the file lacks keeps its current value.
pub(crate) fn read_fog(context: &LoadContext<'_>, attributes: &Attributes) -> Result<Fog> {
    let current = context.scene().fog();
    let warn = |name: &str| context.warn(format!("fog of type {name:?} is drawn as linear fog"));
    Ok(Fog {
        fog_type: attributes.choice_or_first("FogType", &FOG_TYPES, warn).unwrap_or(current.fog_type),
        color: attributes.get_or("FogColor", current.color)?,
        start: attributes.get_or("FogStart", current.start)?,
        end: attributes.get_or("FogEnd", current.end)?,
        density: attributes.get_or("FogDensity", current.density)?,
        by_range: attributes.get_or("FogRange", current.by_range)?,
    })
}

pub(crate) fn write_fog(fog: Fog, attributes: &mut Attributes) {
    let Fog { fog_type, color, start, end, density, by_range } = fog;
    attributes.set_choice("FogType", &FOG_TYPES, fog_type);
    attributes.set("FogColor", color);
    attributes.set("FogStart", start);
    attributes.set("FogEnd", end);
    attributes.set("FogDensity", density);
    attributes.set_for_irrlicht("FogPixel", true);
    attributes.set("FogRange", by_range);
}
