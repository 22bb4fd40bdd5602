//! What the program wants of the mouse cursor. The device carries it out at the start of each frame.

use std::cell::Cell;

use super::{IntoVec2, Vec2, accept};

/// The look of the cursor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub enum CursorIcon {
    #[default]
    Arrow,
    Crosshair,
    Hand,
    Text,
    Move,
    Wait,
    NotAllowed,
    ResizeHorizontal,
    ResizeVertical,
    /// Between bottom left and top right.
    ResizeRising,
    /// Between top left and bottom right.
    ResizeFalling,
}

/// Control of the mouse cursor. Its position is read from [`Input`](super::Input).
#[doc(alias = "ICursorControl")]
#[derive(Debug)]
pub struct Cursor {
    visible: Cell<bool>,
    grabbed: Cell<bool>,
    icon: Cell<CursorIcon>,
    destination: Cell<Option<Vec2>>,
}

impl Cursor {
    pub(crate) fn new() -> Self {
        Self { visible: true.into(), grabbed: false.into(), icon: Cell::default(), destination: Cell::default() }
    }

    /// Whether the cursor shows over the window while it is not grabbed.
    pub fn is_visible(&self) -> bool {
        self.visible.get()
    }

    /// Shows or hides the cursor.
    pub fn set_visible(&self, visible: bool) {
        self.visible.set(visible);
    }

    /// Whether the cursor is grabbed.
    pub fn is_grabbed(&self) -> bool {
        self.grabbed.get()
    }

    /// Hides the cursor and keeps it in the window while that has the focus. The mouse then reports
    /// [`Event::MouseMotion`](super::Event::MouseMotion), which no edge of the screen stops.
    pub fn set_grabbed(&self, grabbed: bool) {
        self.grabbed.set(grabbed);
    }

    /// The look of the cursor.
    pub fn icon(&self) -> CursorIcon {
        self.icon.get()
    }

    /// Changes the look of the cursor.
    pub fn set_icon(&self, icon: CursorIcon) {
        self.icon.set(icon);
    }

    /// Moves the cursor to a pixel of the picture. Wayland does not allow this.
    pub fn set_position(&self, position: impl IntoVec2) {
        let position = position.into_vec2();
        if accept("Cursor::set_position", &position.extend(0.0)) {
            self.destination.set(Some(position));
        }
    }

    pub(crate) fn take_destination(&self) -> Option<Vec2> {
        self.destination.take()
    }
}
