//! Readers for glTF's JSON properties, and the conversion of its right-handed values to the engine's space.

use cgmath::{ElementWise, vec4};

use crate::base::{Color, Mat4, Quat, Result, Vec3, vec3};
use crate::io::Json;

/// `json`, or an error if that property is absent.
pub(super) fn required(json: Json<'_>) -> Result<Json<'_>> {
    json.present().ok_or_else(|| json.error("this is missing"))
}

/// The `name` property of `json`, or "".
pub(super) fn name_of(json: Json<'_>) -> Result<&str> {
    json.get("name").optional_text().map(Option::unwrap_or_default)
}

/// An array of exactly `N` numbers, or `default` if the property is absent.
pub(super) fn numbers_or<const N: usize>(json: Json<'_>, default: [f32; N]) -> Result<[f32; N]> {
    let Some(json) = json.present() else { return Ok(default) };
    json.list(Json::float)?.try_into().map_err(|_| json.error(format!("this should be {N} numbers")))
}

/// As many numbers as `default` has, or `default` if the property is absent. A single number is not in an array.
pub(super) fn numbers_like(json: Json<'_>, default: &[f32]) -> Result<Vec<f32>> {
    let Some(json) = json.present() else { return Ok(default.to_vec()) };
    let numbers = if default.len() == 1 { vec![json.float()?] } else { json.list(Json::float)? };
    if numbers.len() != default.len() {
        return Err(json.error(format!("this should be {} numbers", default.len())));
    }
    Ok(numbers)
}

/// The object of the extension `name` on `owner`.
pub(super) fn extension<'a>(owner: Json<'a>, name: &'a str) -> Json<'a> {
    owner.get("extensions").get(name)
}

/// The property at `path`, whose keys are separated by slashes.
pub(super) fn at<'a>(json: Json<'a>, path: &'a str) -> Json<'a> {
    path.split('/').fold(json, Json::get)
}

/// Three or four linear channels as a colour, clamped to the range from 0 to 1.
pub(super) fn color_of(channels: &[f32]) -> Color {
    Color::from_linear(std::array::from_fn(|index| channels.get(index).map_or(1.0, |channel| channel.clamp(0.0, 1.0))))
}

/// As [`color_of`], for a factor that may be above 1.
pub(super) fn unbounded_color_of(channels: &[f32]) -> Color {
    Color::from_linear(std::array::from_fn(|index| channels.get(index).map_or(1.0, |channel| channel.max(0.0))))
}

/// A glTF position or direction in the engine's left-handed space, where x is negated.
pub(super) fn mirrored([x, y, z]: [f32; 3]) -> Vec3 {
    vec3(-x, y, z)
}

/// A glTF quaternion in the engine's left-handed space.
pub(super) fn mirrored_rotation([x, y, z, w]: [f32; 4]) -> Quat {
    Quat::new(w, x, -y, -z)
}

/// A column-major glTF matrix in the engine's left-handed space: its x row and its x column are negated.
pub(super) fn mirrored_matrix(numbers: [f32; 16]) -> Mat4 {
    let matrix: &Mat4 = (&numbers).into();
    let negate_x = vec4(-1.0, 1.0, 1.0, 1.0);
    let [x, y, z, w] = [-matrix.x, matrix.y, matrix.z, matrix.w].map(|column| column.mul_element_wise(negate_x));
    Mat4::from_cols(x, y, z, w)
}
