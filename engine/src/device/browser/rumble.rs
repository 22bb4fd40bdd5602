//! Rumble, which gilrs does not offer in a browser.

use js_sys::{JSON, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Gamepad, Navigator};

use super::request;
use crate::base::{Input, Rumble};

/// Plays the rumbles that `input` was asked for.
pub(super) fn play_requests(navigator: &Navigator, input: &Input) {
    for (id, Rumble { strong, weak, duration_ms }) in input.take_rumble_requests() {
        let effect = format!(r#"{{"duration":{duration_ms},"strongMagnitude":{strong},"weakMagnitude":{weak}}}"#);
        if let (Some(motors), Ok(effect)) = (motors_of(navigator, input, id), JSON::parse(&effect)) {
            request(&motors, "playEffect", &["dual-rumble".into(), effect]);
        }
    }
}

/// gilrs does not tell which of the browser's pads an id is. So they are matched by name, and then by order.
fn motors_of(navigator: &Navigator, input: &Input, id: u32) -> Option<JsValue> {
    let name = input.gamepad_name(id)?;
    let is_earlier_twin = |&other: &u32| other < id && input.gamepad_name(other).as_ref() == Some(&name);
    let earlier_twins = input.gamepads().into_iter().filter(is_earlier_twin).count();
    let pads = navigator.get_gamepads().ok()?.into_iter().filter_map(|pad| pad.dyn_into::<Gamepad>().ok());
    let pad = pads.filter(|pad| pad.id() == name).nth(earlier_twins)?;
    Reflect::get(&pad, &"vibrationActuator".into()).ok().filter(JsValue::is_object)
}
