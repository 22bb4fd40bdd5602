//! The options of `view` that turn on high dynamic range.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use marshlight::prelude::*;

/// The default radius of ambient occlusion, as a share of the diagonal of what is shown.
const OCCLUSION_RADIUS_SHARE: f32 = 0.08;

#[derive(Args, Clone)]
#[command(next_help_heading = "High dynamic range")]
pub struct HdrOptions {
    /// Multiply the light by this
    #[arg(long, value_name = "N", value_parser = parse_positive)]
    pub exposure: Option<f32>,
    /// The curve that fits the light to the screen [default: neutral]
    #[arg(long, value_name = "CURVE", value_parser = tone_mapping_parser())]
    tone_mapping: Option<ToneMapping>,
    /// Have bright things glow; the strength is up to 1 [default: 0.08]
    #[arg(long, value_name = "STRENGTH", value_parser = parse_positive)]
    bloom: Option<Option<f32>>,
    /// Darken creases; the radius is in the file's units [default: by its size]
    #[arg(long, value_name = "RADIUS", value_parser = parse_positive)]
    ambient_occlusion: Option<Option<f32>>,
}

fn parse_positive(text: &str) -> Result<f32, String> {
    let number = text.parse().ok().filter(|number: &f32| number.is_finite() && *number > 0.0);
    number.ok_or_else(|| "give a number above 0".to_owned())
}

fn tone_mapping_parser() -> impl TypedValueParser<Value = ToneMapping> {
    let names = PossibleValuesParser::new(ToneMapping::ALL.iter().map(|curve| curve.name()));
    names.map(|name| ToneMapping::from_name(&name).unwrap_or_default())
}

impl HdrOptions {
    /// Changes the settings of `camera` that the options name. `bounds` gives the box round what it shows.
    pub fn apply(&self, camera: &CameraNode, bounds: impl FnOnce() -> Aabb) {
        if matches!(self, Self { exposure: None, tone_mapping: None, bloom: None, ambient_occlusion: None }) {
            return;
        }
        let mut hdr = camera.hdr().unwrap_or_default();
        hdr.exposure = self.exposure.unwrap_or(hdr.exposure);
        hdr.tone_mapping = self.tone_mapping.unwrap_or(hdr.tone_mapping);
        if let Some(strength) = self.bloom {
            let bloom = hdr.bloom.unwrap_or_default();
            hdr.bloom = Some(bloom.with_strength(strength.unwrap_or(bloom.strength)));
        }
        if let Some(radius) = self.ambient_occlusion {
            let radius = radius.unwrap_or_else(|| bounds().size().magnitude() * OCCLUSION_RADIUS_SHARE);
            hdr.ambient_occlusion = Some(hdr.ambient_occlusion.unwrap_or_default().with_radius(radius));
        }
        camera.set_hdr(hdr);
    }
}
