//! Keyboard shortcuts, and the keyboard's layout, which says what each physical key stands for in them.

use super::Key;

/// A key that is pressed while the command key is held. That is Cmd on a Mac, and Ctrl elsewhere.
///
/// The key is the one of that name in the user's layout, wherever it is on the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Shortcut {
    /// The key, by its name in the layout. See [`Input::key_in_layout`](super::Input::key_in_layout).
    pub key: Key,
    /// Whether Shift is held too.
    pub shift: bool,
    /// Whether Alt, or a Mac's Option, is held too.
    pub alt: bool,
}

impl Shortcut {
    /// Ctrl+X, or Cmd+X.
    pub const CUT: Self = Self::new(Key::X);
    /// Ctrl+C, or Cmd+C.
    pub const COPY: Self = Self::new(Key::C);
    /// Ctrl+V, or Cmd+V.
    pub const PASTE: Self = Self::new(Key::V);
    /// Ctrl+Z, or Cmd+Z.
    pub const UNDO: Self = Self::new(Key::Z);

    /// The command key and `key`.
    pub const fn new(key: Key) -> Self {
        Self { key, shift: false, alt: false }
    }

    /// The same keys, and Shift.
    #[must_use]
    pub const fn with_shift(self) -> Self {
        Self { shift: true, ..self }
    }

    /// The same keys, and Alt.
    #[must_use]
    pub const fn with_alt(self) -> Self {
        Self { alt: true, ..self }
    }
}

/// The modifier keys that are held, by what they are in the layout: a Caps Lock that was made a Ctrl counts as Ctrl.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Modifiers {
    /// Either Shift.
    pub shift: bool,
    /// Either Ctrl, on a Mac too.
    pub control: bool,
    /// Either Alt, or a Mac's Option.
    pub alt: bool,
    /// The key of shortcuts: Cmd on a Mac, and Ctrl elsewhere.
    pub command: bool,
}

#[rustfmt::skip]
const LETTERS: [Key; 26] = {
    use Key::*;
    [A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z]
};

/// The signs that have a key named after them. `+` shares a key with `=` on a US keyboard.
const SIGNS: [(char, Key); 12] = [
    ('-', Key::Minus),
    ('=', Key::Equal),
    ('+', Key::Equal),
    ('[', Key::BracketLeft),
    (']', Key::BracketRight),
    ('\\', Key::Backslash),
    (';', Key::Semicolon),
    ('\'', Key::Quote),
    ('`', Key::Backquote),
    (',', Key::Comma),
    ('.', Key::Period),
    ('/', Key::Slash),
];

/// The last character of Unicode's main blocks of Latin letters. Greek and the other scripts come after it.
const LAST_LATIN_LETTER: char = '\u{2af}';

/// What each physical key stands for. No system but Windows tells that before the key is pressed, so it is learnt from
/// each press.
#[derive(Debug, Default)]
pub(super) struct Layout {
    /// Only the keys that stand for another.
    meanings: Vec<(Key, Key)>,
    /// Whether the last letter was of another script. Such layouts have signs on the keys of Q and W.
    is_non_latin: bool,
}

impl Layout {
    pub(super) fn meaning_of(&self, key: Key) -> Key {
        self.meanings.iter().find(|(physical, _)| *physical == key).map_or(key, |&(_, meaning)| meaning)
    }

    pub(super) fn set_meaning(&mut self, key: Key, meaning: Key) {
        self.meanings.retain(|(physical, _)| *physical != key);
        if meaning != key {
            self.meanings.push((key, meaning));
        }
    }

    /// Learns that `key` types `label` when no modifier is held.
    pub(super) fn set_label(&mut self, key: Key, label: char) {
        let is_letter_key = LETTERS.contains(&key);
        // The digits keep their keys, although AZERTY types them only with Shift.
        if !is_letter_key && key != Key::IntlBackslash && SIGNS.iter().all(|&(_, sign_key)| sign_key != key) {
            return;
        }
        if label.is_alphabetic() {
            self.is_non_latin = label > LAST_LATIN_LETTER;
        }
        let meaning = match label.to_ascii_lowercase() {
            letter @ 'a'..='z' => Some(LETTERS[letter as usize - 'a' as usize]),
            _ if is_letter_key && self.is_non_latin => None,
            _ => SIGNS.iter().find(|&&(sign, _)| sign == label).map(|&(_, sign_key)| sign_key),
        };
        self.set_meaning(key, meaning.unwrap_or(key));
    }
}

pub(super) fn is_modifier(key: Key) -> bool {
    use Key::*;
    matches!(key, ShiftLeft | ShiftRight | ControlLeft | ControlRight | AltLeft | AltRight | SuperLeft | SuperRight)
}
