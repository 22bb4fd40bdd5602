//! glTF cameras. Only the vertical extent is read, because the horizontal one follows the shape of the picture.

use std::f32::consts::PI;

use super::document::{Document, Element};
use crate::base::Result;
use crate::io::Json;
use crate::mesh::model_data::{CameraData, Lens};

/// The camera whose index is the value of `reference`.
pub(super) fn read(document: &Document<'_>, reference: Json<'_>) -> Result<CameraData> {
    let Element { index, json } = document.find("cameras", reference)?;
    let is_perspective = json.get("type").choice(&[("perspective", true), ("orthographic", false)])?;
    let settings = json.get(if is_perspective { "perspective" } else { "orthographic" });
    let near = settings.get("znear").float()?;
    let far = Some(settings.get("zfar").float()?).filter(|&far| far > near);
    let lens = if is_perspective {
        let fov = settings.get("yfov").float()?;
        (fov > 0.0 && fov < PI && near > 0.0).then_some(Lens::Perspective { fov_degrees: fov.to_degrees() })
    } else {
        let height = 2.0 * settings.get("ymag").float()?.abs();
        (height.is_normal() && far.is_some()).then_some(Lens::Orthographic { height })
    };
    let lens = lens.ok_or_else(|| settings.error("this view is empty"))?;
    Ok(CameraData { index, lens, near, far })
}
