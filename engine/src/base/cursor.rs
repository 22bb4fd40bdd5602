//! The mouse cursor's requested state. The device applies it to the window at the start of each frame.

use std::cell::Cell;

use super::{IntoVec2, Vec2, check_finite};

/// The shape of the cursor.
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
    /// A diagonal resize arrow, from bottom left to top right.
    ResizeRising,
    /// A diagonal resize arrow, from top left to bottom right.
    ResizeFalling,
}

/// Control of the mouse cursor. Its position is read from [`Input`](super::Input).
#[doc(alias = "ICursorControl")]
#[derive(Debug)]
pub struct Cursor {
    visible: Cell<bool>,
    grabbed: Cell<bool>,
    icon: Cell<CursorIcon>,
    requested_position: Cell<Option<Vec2>>,
}

impl Cursor {
    pub(crate) fn new() -> Self {
        Self { visible: true.into(), grabbed: false.into(), icon: Cell::default(), requested_position: Cell::default() }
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

    /// A grabbed cursor is hidden, and confined to the window while the window has the focus. The mouse then reports
    /// relative [`Event::MouseMotion`](super::Event::MouseMotion), which does not stop at the edge of the screen.
    pub fn set_grabbed(&self, grabbed: bool) {
        self.grabbed.set(grabbed);
    }

    /// The shape of the cursor.
    pub fn icon(&self) -> CursorIcon {
        self.icon.get()
    }

    /// Changes the shape of the cursor.
    pub fn set_icon(&self, icon: CursorIcon) {
        self.icon.set(icon);
    }

    /// Warps the cursor to `position`, in pixels from the framebuffer's top left corner. Wayland does not allow this.
    pub fn set_position(&self, position: impl IntoVec2) {
        let position = position.into_vec2();
        if check_finite("Cursor::set_position", &position.extend(0.0)) {
            self.requested_position.set(Some(position));
        }
    }

    pub(crate) fn take_requested_position(&self) -> Option<Vec2> {
        self.requested_position.take()
    }
}
