//! Loading and saving `weighted` and `additive` animators.
//!
//! The animators inside one are a flat list of sections, from the outermost inwards, so nothing recurses on their depth.

use crate::animators::StoredBlend;
use crate::base::Result;
use crate::irr::Attributes;
use crate::scene::Animator;

/// The name of the sections that hold the wrapped animators.
pub(crate) const INNER: &str = "ml:Inner";

pub(super) const WEIGHTED: &str = "ml:weighted";
pub(super) const ADDITIVE: &str = "ml:additive";

/// Writes the settings of `blend`, and returns its type name.
pub(crate) fn save(blend: StoredBlend, attributes: &mut Attributes) -> &'static str {
    let StoredBlend::Weighted { weight, fade_target, fade_left_ms } = blend else { return ADDITIVE };
    attributes.set("ml:Weight", weight);
    if fade_left_ms > 0 {
        attributes.set("ml:FadeTarget", fade_target);
        attributes.set("ml:FadeTime", fade_left_ms);
    }
    WEIGHTED
}

pub(crate) fn is_blend_type(type_name: &str) -> bool {
    [WEIGHTED, ADDITIVE].iter().any(|name| name.eq_ignore_ascii_case(type_name))
}

/// Wraps `inner` as `attributes` say.
pub(crate) fn wrap(inner: Animator, attributes: &Attributes) -> Result<Animator> {
    let type_name = attributes.text("Type").unwrap_or_default();
    if type_name.eq_ignore_ascii_case(ADDITIVE) {
        return Ok(inner.additive());
    }
    if !type_name.eq_ignore_ascii_case(WEIGHTED) {
        return Err(attributes.error(format!("an animator of type {type_name:?} cannot have another inside it")));
    }
    let weighted = inner.weighted(attributes.get_or("ml:Weight", 1.0)?);
    if let Some(target) = attributes.get("ml:FadeTarget")? {
        weighted.fade_weight(target, attributes.unsigned("ml:FadeTime")?.unwrap_or(0))?;
    }
    Ok(weighted)
}
