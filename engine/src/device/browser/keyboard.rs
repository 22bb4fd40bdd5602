//! Keys, the focus, and pasting.

use web_sys::{ClipboardEvent, Document, Element, FocusEvent, KeyboardEvent};

use super::page_events::{Listeners, PageEvents};
use crate::base::{Event, Input, Key, with_key_names};
use crate::scene::Services;

/// The `keyCode` of a key that an input method has used.
const PROCESSED_KEY_CODE: u32 = 229;

/// The shortcuts that mean more to a program than to the browser: select all, save, redo and undo.
const CLAIMED_SHORTCUTS: [Key; 4] = [Key::A, Key::S, Key::Y, Key::Z];

pub(super) fn listen(listeners: &mut Listeners, page: &PageEvents, document: &Document, services: &Services) {
    for element in page.focusable() {
        let input = services.input.grab();
        listeners.add(element, "keydown", move |page, event| key_down(page, event, &input));
        listeners.add(element, "keyup", |page, event: &KeyboardEvent| {
            key(&event.code()).inspect(|&key| page.push(Event::KeyUp(key)));
        });
        for (name, change) in [("focus", Event::FocusGained), ("blur", Event::FocusLost)] {
            listeners.add(element, name, move |page, event: &FocusEvent| {
                let other = event.related_target();
                let is_ours = |element: &&Element| other.as_ref() == Some(element);
                if !page.focusable().iter().any(is_ours) {
                    page.push(change.clone());
                }
            });
        }
    }
    // A page is told the clipboard's text only here. This follows the key's event at once, so before the next frame.
    let clipboard = services.clipboard.grab();
    listeners.add(document, "paste", move |page, event: &ClipboardEvent| {
        if let Some(data) = event.clipboard_data().filter(|_| page.has_focus()) {
            event.prevent_default();
            clipboard.supply_text(data.get_data("text/plain").unwrap_or_default());
        }
    });
}

fn key_down(page: &PageEvents, event: &KeyboardEvent, input: &Input) {
    if event.is_composing() || event.key_code() == PROCESSED_KEY_CODE {
        return;
    }
    let name = event.key();
    // The name of a key that types nothing is a word.
    let character = name.parse::<char>().ok();
    // A phone's keyboard has no physical keys, but names Backspace and Enter.
    let key = key(&event.code()).or_else(|| key(&name));
    if let Some(key) = key {
        if let Some(label) = character.filter(|label| !event.alt_key() && (!event.shift_key() || label.is_alphabetic()))
        {
            input.set_key_label(key, label);
        } else if key == Key::CapsLock {
            // Users often make it another key.
            let meaning = if name == "Control" { Some(Key::ControlLeft) } else { self::key(&name) };
            input.set_key_meaning(key, meaning.unwrap_or(key));
        }
        page.push(if event.repeat() && !event.meta_key() { Event::KeyRepeat(key) } else { Event::KeyDown(key) });
        // A Mac does not report the release of a key that was pressed with Cmd.
        if event.meta_key() && !["Meta", "Shift", "Alt", "Control"].contains(&&*name) {
            page.push(Event::KeyUp(key));
        }
    }
    let is_typing = page.text_field.has_focus();
    // Windows reports AltGr as Ctrl and Alt.
    let is_shortcut = event.meta_key() || (event.ctrl_key() && !event.alt_key());
    let is_browsers = match key {
        _ if is_shortcut => !key.is_some_and(|key| CLAIMED_SHORTCUTS.contains(&input.key_in_layout(key))),
        Some(Key::F5 | Key::F11 | Key::F12) => true,
        // So that a keyboard can leave the canvas.
        Some(Key::Tab) => !is_typing,
        // The text field reports what is typed into it.
        _ => is_typing && (character.is_some() || name == "Dead"),
    };
    if !is_browsers {
        event.prevent_default();
    }
    if let Some(character) = character.filter(|_| !is_typing && !is_shortcut) {
        page.push(Event::Text(character));
    }
}

macro_rules! define_key_translation {
    ($($renamed:ident = $code:ident),*; $($same:ident),*) => {
        /// winit's names for keys are the web's, but for Super.
        fn key(code: &str) -> Option<Key> {
            match &*code.replace("Meta", "Super") {
                $(stringify!($code) => Some(Key::$renamed),)*
                $(stringify!($same) => Some(Key::$same),)*
                _ => None,
            }
        }
    };
}

with_key_names!(define_key_translation);
