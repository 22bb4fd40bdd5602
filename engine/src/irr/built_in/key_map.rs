//! An FPS camera's key bindings as text: "W Forward, S Backward".

use crate::animators::FpsAction;
use crate::base::{Key, with_key_names};
use crate::irr::FromAttribute;

macro_rules! list_keys {
    ($($renamed:ident = $code:ident),*; $($same:ident),*) => {
        const KEYS: &[(&str, Key)] = &[$((stringify!($renamed), Key::$renamed),)* $((stringify!($same), Key::$same),)*];
    };
}
with_key_names!(list_keys);

fn action_name(action: FpsAction) -> &'static str {
    match action {
        FpsAction::Forward => "Forward",
        FpsAction::Backward => "Backward",
        FpsAction::StrafeLeft => "StrafeLeft",
        FpsAction::StrafeRight => "StrafeRight",
        FpsAction::Rise => "Rise",
        FpsAction::Sink => "Sink",
        FpsAction::Jump => "Jump",
    }
}

pub(super) fn format_bindings(keys: &[(Key, FpsAction)]) -> String {
    keys.iter().map(|&(key, action)| format!("{key:?} {}", action_name(action))).collect::<Vec<_>>().join(", ")
}

pub(super) struct KeyMap(pub(super) Vec<(Key, FpsAction)>);

impl FromAttribute for KeyMap {
    const EXPECTED: &'static str = "a list of keys, each with its action";

    fn parse(text: &str) -> Option<Self> {
        use FpsAction::{Backward, Forward, Jump, Rise, Sink, StrafeLeft, StrafeRight};
        let binding = |text: &str| {
            let (key, action) = text.split_once(' ')?;
            let mut actions = [Forward, Backward, StrafeLeft, StrafeRight, Rise, Sink, Jump].into_iter();
            let &(_, key) = KEYS.iter().find(|(name, _)| name.eq_ignore_ascii_case(key))?;
            Some((key, actions.find(|&known| action_name(known).eq_ignore_ascii_case(action.trim()))?))
        };
        text.split(',').map(str::trim).filter(|text| !text.is_empty()).map(binding).collect::<Option<_>>().map(Self)
    }
}
