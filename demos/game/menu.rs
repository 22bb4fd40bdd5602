//! A column of buttons for the keyboard, a gamepad, the mouse or touch. Its listeners belong to its node, and are
//! removed with it.

use std::cell::Cell;
use std::rc::Rc;

use marshlight::Result;
use marshlight::prelude::*;

use super::Command;
use super::art::Art;

const SPACING: f32 = 68.0;
/// A stick steps through a menu as it passes the first tilt, and must come back inside the second to step again.
const STICK_STEP_TILT: f32 = 0.6;
const STICK_REST_TILT: f32 = 0.3;

/// A button to add to a menu.
pub struct MenuItem {
    caption: &'static str,
    command: Command,
}

impl MenuItem {
    pub fn new(caption: &'static str, command: Command) -> Self {
        Self { caption, command }
    }
}

struct Button {
    sprite: SpriteNode,
    command: Command,
}

struct Menu {
    buttons: Vec<Button>,
    selected: Cell<usize>,
}

impl Menu {
    fn select(&self, selected: usize) {
        self.selected.set(selected);
        for (index, Button { sprite: button, .. }) in self.buttons.iter().enumerate() {
            button.remove_animators();
            button.set_scale([1.0; 3]);
            button.set_tint(if index == selected { Color::rgb8(96, 200, 110) } else { Color::rgb8(104, 88, 150) });
            if index == selected {
                let swell = |scale| Action::scale_to(450, [scale; 3]).eased(Ease::InOut(Curve::Sine));
                button.add_animator(swell(1.07).then(swell(1.0)).forever());
            }
        }
    }

    fn step(&self, by: usize) {
        self.select((self.selected.get() + by) % self.buttons.len());
    }

    /// Selects the button at `pixel`, and returns whether there is one.
    fn point_at(&self, pixel: Vec2) -> bool {
        let Some(index) = self.buttons.iter().position(|button| button.sprite.hit_test(pixel)) else { return false };
        if index != self.selected.get() {
            self.select(index);
        }
        true
    }

    fn press(&self, scene: &SceneManager) {
        scene.post_event(Event::custom(self.buttons[self.selected.get()].command));
    }
}

/// Adds a menu whose first button is at the height `top`.
pub fn add_menu(art: &Art, parent: &SceneNode, top: f32, items: &[MenuItem]) -> Result<()> {
    let column = parent.add_empty();
    let mut buttons = Vec::new();
    for &MenuItem { caption, command } in items {
        let button = art.add_nine_slice(&column, "button.png", [230.0, 60.0], 22.0)?;
        button.set_name(caption);
        button.set_position([0.0, top - SPACING * buttons.len() as f32]);
        art.add_heading(&button, caption, 30.0, [0.0, 2.0]);
        buttons.push(Button { sprite: button, command });
    }
    let menu = Rc::new(Menu { buttons, selected: Cell::new(0) });
    menu.select(0);

    let for_keys = Rc::clone(&menu);
    let for_mouse = Rc::clone(&menu);
    // Space does not press a button, because a player who has just lost is still hammering it.
    let keys = Listener::keyboard(move |event, dispatch| match event {
        Event::KeyDown(Key::Down | Key::S) => for_keys.step(1),
        Event::KeyDown(Key::Up | Key::W) => for_keys.step(for_keys.buttons.len() - 1),
        Event::KeyDown(Key::Enter | Key::NumpadEnter) => for_keys.press(dispatch.scene()),
        _ => {}
    });
    let for_pad = Rc::clone(&menu);
    // A stick that is still held from play must come to rest first.
    let mut is_stick_at_rest = art.scene.input().any_gamepad().stick(Stick::Left).y.abs() < STICK_REST_TILT;
    let pad = Listener::gamepad(move |event, dispatch| match *event {
        Event::GamepadDown(_, GamepadButton::DPadDown) => for_pad.step(1),
        Event::GamepadDown(_, GamepadButton::DPadUp) => for_pad.step(for_pad.buttons.len() - 1),
        Event::GamepadDown(_, GamepadButton::South) => for_pad.press(dispatch.scene()),
        Event::GamepadStick(_, Stick::Left, tilt) if tilt.y.abs() < STICK_REST_TILT => is_stick_at_rest = true,
        Event::GamepadStick(_, Stick::Left, tilt) if tilt.y.abs() > STICK_STEP_TILT && is_stick_at_rest => {
            is_stick_at_rest = false;
            for_pad.step(if tilt.y < 0.0 { 1 } else { for_pad.buttons.len() - 1 });
        }
        _ => {}
    });
    let hover = Listener::mouse(move |event, _| {
        if let Event::MouseMoved(pixel) = event {
            for_mouse.point_at(*pixel);
        }
    });
    let click = Listener::touch(move |touch, dispatch| {
        let is_hit = menu.point_at(touch.position);
        let began_there = menu.buttons[menu.selected.get()].sprite.hit_test(touch.start_position);
        if is_hit && began_there && touch.phase == TouchPhase::Ended {
            menu.press(dispatch.scene());
        }
        is_hit
    });
    for listener in [keys, pad, hover, click] {
        art.scene.event_dispatcher().add_to_node(&column, listener);
    }
    Ok(())
}

/// Posts `command` when Escape or one of a gamepad's `buttons` is pressed, for as long as `screen` is shown.
pub fn on_escape(art: &Art, screen: &SceneNode, buttons: &'static [GamepadButton], command: Command) {
    let on_event = move |event: &Event, dispatch: &Dispatch<'_>| {
        let is_button = matches!(event, Event::GamepadDown(_, button) if buttons.contains(button));
        if is_button || *event == Event::KeyDown(Key::Escape) {
            dispatch.scene().post_event(Event::custom(command));
        }
    };
    for listener in [Listener::keyboard(on_event), Listener::gamepad(on_event)] {
        art.scene.event_dispatcher().add_to_node(screen, listener);
    }
}
