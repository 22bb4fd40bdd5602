//! The keys and gamepad buttons of play, and the hints that name them.

use marshlight::Result;
use marshlight::prelude::*;

use super::art::{Art, INK};
use super::normalize_or_zero;

/// What the player asks of the knight in one frame.
pub struct Controls {
    /// Horizontal, and 1 long for full speed. A stick that is tilted a little gives less.
    pub movement: Vec3,
    pub strikes: bool,
    pub dashes: bool,
}

impl Controls {
    pub fn read(input: &Input) -> Self {
        let held = |keys: [Key; 2]| keys.iter().any(|&key| input.is_key_down(key) || input.was_key_pressed(key));
        let axis = |negative, positive| f32::from(held(positive)) - f32::from(held(negative));
        // A pad's south and east buttons work the menus. Their presses would last into play, so they do nothing here.
        let pad = input.any_gamepad();
        let held_on_pad =
            |buttons: [GamepadButton; 2]| buttons.iter().any(|&button| pad.is_down(button) || pad.was_pressed(button));

        let east = axis([Key::A, Key::Left], [Key::D, Key::Right]) + pad.dpad().x;
        let north = axis([Key::S, Key::Down], [Key::W, Key::Up]) + pad.dpad().y;
        let by_buttons = normalize_or_zero(vec3(east, 0.0, north));
        let tilt = pad.stick(Stick::Left);
        Self {
            movement: if by_buttons.is_zero() { vec3(tilt.x, 0.0, tilt.y) } else { by_buttons },
            strikes: held([Key::Space, Key::J]) || held_on_pad([GamepadButton::West, GamepadButton::RightTrigger]),
            dashes: held([Key::ShiftLeft, Key::ShiftRight])
                || held_on_pad([GamepadButton::RightShoulder, GamepadButton::LeftTrigger]),
        }
    }
}

/// Shakes the gamepad that the player holds, if they hold one.
pub fn rumble(art: &Art, rumble: Rumble) {
    let input = art.scene.input();
    if let Some(id) = input.active_gamepad() {
        input.rumble(id, rumble);
    }
}

/// One entry in the row of hints.
struct Hint {
    key: &'static str,
    on_gamepad: &'static str,
    action: &'static str,
    x: f32,
}

const HINTS: [Hint; 4] = [
    Hint { key: "WASD", on_gamepad: "Stick", action: "move", x: -280.0 },
    Hint { key: "Space", on_gamepad: "RT", action: "strike", x: -115.0 },
    Hint { key: "Shift", on_gamepad: "LT", action: "dash", x: 55.0 },
    Hint { key: "Esc", on_gamepad: "Start", action: "pause", x: 215.0 },
];

/// Adds a row of controls and what they do, just above `bottom`. It names the keys or a gamepad's buttons, whichever
/// the player used last.
pub fn add_hints(art: &Art, bottom: &SceneNode) -> Result<()> {
    for Hint { key, on_gamepad, action, x } in HINTS {
        let keycap = art.add_nine_slice(bottom, "button.png", [124.0, 54.0], 22.0)?;
        keycap.set_transform(Transform::new([x, 28.0, 0.0], [0.0; 3], [0.6; 3]));
        let input = art.scene.input();
        let name = move || if input.active_gamepad().is_some() { on_gamepad } else { key };
        let label = keycap.add_label(name(), &Font::default().with_size(30.0));
        label.set_tint(INK);
        label.add_animator(Animator::from_fn(move |node, _| {
            if let Some(label) = node.downcast::<Label>()
                && label.text() != name()
            {
                label.set_text(name());
            }
        }));
        art.add_text(bottom, action, 19.0, [x + 44.0, 28.0]).set_anchor([0.0, 0.5]);
    }
    Ok(())
}
