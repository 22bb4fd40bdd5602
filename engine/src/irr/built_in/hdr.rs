//! A camera's HDR settings as attributes. An effect is on if its first attribute is there.

use crate::base::Result;
use crate::irr::{Attributes, LoadContext};
use crate::video::{AmbientOcclusion, Bloom, Hdr, ToneMapping};

fn tone_mappings() -> Vec<(&'static str, ToneMapping)> {
    ToneMapping::ALL.iter().map(|&curve| (curve.name(), curve)).collect()
}

pub(super) fn read_hdr(context: &LoadContext<'_>, attributes: &Attributes) -> Result<Option<Hdr>> {
    let Some(exposure) = attributes.get("ml:Exposure")? else { return Ok(None) };
    let warn = |name: &str| context.warn(format!("the tone mapping {name:?} is drawn as \"neutral\""));
    let tone_mapping = attributes.choice_or_first("ml:ToneMapping", &tone_mappings(), warn).unwrap_or_default();
    let mut hdr = Hdr { exposure, tone_mapping, ..Hdr::default() };
    if let Some(strength) = attributes.get("ml:BloomStrength")? {
        hdr.bloom = Some(Bloom { strength, radius: attributes.get_or("ml:BloomRadius", Bloom::default().radius)? });
    }
    if let Some(radius) = attributes.get("ml:OcclusionRadius")? {
        let intensity = attributes.get_or("ml:OcclusionIntensity", AmbientOcclusion::default().intensity)?;
        hdr.ambient_occlusion = Some(AmbientOcclusion { radius, intensity });
    }
    Ok(Some(hdr))
}

pub(super) fn write_hdr(hdr: Hdr, attributes: &mut Attributes) {
    let Hdr { exposure, tone_mapping, bloom, ambient_occlusion } = hdr;
    attributes.set("ml:Exposure", exposure);
    attributes.set_choice("ml:ToneMapping", &tone_mappings(), tone_mapping);
    if let Some(Bloom { strength, radius }) = bloom {
        attributes.set("ml:BloomStrength", strength);
        attributes.set("ml:BloomRadius", radius);
    }
    if let Some(AmbientOcclusion { radius, intensity }) = ambient_occlusion {
        attributes.set("ml:OcclusionRadius", radius);
        attributes.set("ml:OcclusionIntensity", intensity);
    }
}
