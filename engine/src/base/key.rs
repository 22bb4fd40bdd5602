//! The keys of the keyboard.

/// Invokes the macro `$consumer` with the list of keys: first those that winit names differently, then the rest.
macro_rules! with_key_names {
    ($consumer:ident) => {
        $consumer! {
            A = KeyA, B = KeyB, C = KeyC, D = KeyD, E = KeyE, F = KeyF, G = KeyG, H = KeyH, I = KeyI, J = KeyJ,
            K = KeyK, L = KeyL, M = KeyM, N = KeyN, O = KeyO, P = KeyP, Q = KeyQ, R = KeyR, S = KeyS, T = KeyT,
            U = KeyU, V = KeyV, W = KeyW, X = KeyX, Y = KeyY, Z = KeyZ,
            Up = ArrowUp, Down = ArrowDown, Left = ArrowLeft, Right = ArrowRight;
            Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9,
            F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
            Escape, Space, Enter, Tab, Backspace, Insert, Delete, Home, End, PageUp, PageDown,
            ShiftLeft, ShiftRight, ControlLeft, ControlRight, AltLeft, AltRight, SuperLeft, SuperRight,
            CapsLock, NumLock, ScrollLock, PrintScreen, Pause, ContextMenu,
            Minus, Equal, BracketLeft, BracketRight, Backslash, IntlBackslash, Semicolon, Quote, Backquote,
            Comma, Period, Slash,
            Numpad0, Numpad1, Numpad2, Numpad3, Numpad4, Numpad5, Numpad6, Numpad7, Numpad8, Numpad9,
            NumpadAdd, NumpadSubtract, NumpadMultiply, NumpadDivide, NumpadDecimal, NumpadEnter
        }
    };
}
pub(crate) use with_key_names;

macro_rules! define_key {
    ($($renamed:ident = $code:ident),*; $($same:ident),*) => {
        /// A physical key, named after the key in that position on a US keyboard. W, A, S and D are therefore one
        /// cluster on every layout. For what the user typed, see [`Event::Text`](super::Event::Text).
        #[doc(alias = "EKEY_CODE")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[expect(missing_docs, reason = "the names explain themselves")]
        pub enum Key {
            $($renamed,)*
            $($same,)*
        }
    };
}

with_key_names!(define_key);
