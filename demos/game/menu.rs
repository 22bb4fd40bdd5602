//! A column of buttons for the keys, the mouse or a finger. Its listeners are its nodes', and end with them.

use std::cell::Cell;
use std::rc::Rc;

use marshlight::Result;
use marshlight::prelude::*;

use super::Command;
use super::art::Art;

const SPACING: f32 = 68.0;

struct Menu {
    buttons: Vec<(SpriteNode, Command)>,
    chosen: Cell<usize>,
}

impl Menu {
    fn choose(&self, chosen: usize) {
        self.chosen.set(chosen);
        for (index, (button, _)) in self.buttons.iter().enumerate() {
            button.remove_animators();
            button.set_scale([1.0; 3]);
            button.set_tint(if index == chosen { Color::rgb8(96, 200, 110) } else { Color::rgb8(104, 88, 150) });
            if index == chosen {
                let swell = |scale| Action::scale_to(450, [scale; 3]).eased(Ease::InOut(Curve::Sine));
                button.add_animator(swell(1.07).then(swell(1.0)).forever());
            }
        }
    }

    fn step(&self, by: usize) {
        self.choose((self.chosen.get() + by) % self.buttons.len());
    }

    /// Chooses the button at this pixel, and returns whether there is one.
    fn point_at(&self, pixel: Vec2) -> bool {
        let found = self.buttons.iter().position(|(button, _)| button.hit_test(pixel));
        found.filter(|&index| index != self.chosen.get()).inspect(|&index| self.choose(index));
        found.is_some()
    }

    fn press(&self, scene: &SceneManager) {
        scene.post_event(Event::custom(self.buttons[self.chosen.get()].1));
    }
}

/// The first button is at `top`.
pub fn add_menu(art: &Art, parent: &SceneNode, top: f32, entries: &[(&str, Command)]) -> Result<()> {
    let (column, mut buttons) = (parent.add_empty(), Vec::new());
    for &(caption, command) in entries {
        let button = art.add_plate(&column, "button.png", [230.0, 60.0], 22.0)?;
        button.set_name(caption);
        button.set_position([0.0, top - SPACING * buttons.len() as f32]);
        art.add_heading(&button, caption, 30.0, [0.0, 2.0]);
        buttons.push((button, command));
    }
    let menu = Rc::new(Menu { buttons, chosen: Cell::new(0) });
    menu.choose(0);

    let (for_keys, for_mouse) = (Rc::clone(&menu), Rc::clone(&menu));
    // Space presses nothing: a player who has just lost is still hammering it.
    let keys = Listener::keyboard(move |event, dispatch| match event {
        Event::KeyDown(Key::Down | Key::S) => for_keys.step(1),
        Event::KeyDown(Key::Up | Key::W) => for_keys.step(for_keys.buttons.len() - 1),
        Event::KeyDown(Key::Enter | Key::NumpadEnter) => for_keys.press(dispatch.scene()),
        _ => {}
    });
    let hover = Listener::mouse(move |event, _| {
        if let Event::MouseMoved(pixel) = event {
            for_mouse.point_at(*pixel);
        }
    });
    let click = Listener::touch(move |touch, dispatch| {
        let is_hit = menu.point_at(touch.position);
        let began_there = menu.buttons[menu.chosen.get()].0.hit_test(touch.start_position);
        if is_hit && began_there && touch.phase == TouchPhase::Ended {
            menu.press(dispatch.scene());
        }
        is_hit
    });
    for listener in [keys, hover, click] {
        art.scene.event_dispatcher().add_to_node(&column, listener);
    }
    Ok(())
}

pub fn on_escape(art: &Art, screen: &SceneNode, command: Command) {
    let listener = Listener::keyboard(move |event, dispatch| {
        if *event == Event::KeyDown(Key::Escape) {
            dispatch.scene().post_event(Event::custom(command));
        }
    });
    art.scene.event_dispatcher().add_to_node(screen, listener);
}
