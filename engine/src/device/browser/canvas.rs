//! The `<canvas>` of a device: finding or making it, and keeping its pixels in step with its size on the page.

use wasm_bindgen::JsCast;
use web_sys::{HtmlCanvasElement, MouseEvent};

use super::{append_to_page, create_element, document, no_display, set_style};
use crate::base::{Result, Vec2, browser_window, vec2};
use crate::device::options::{Options, in_pixels};

const DEFAULT_ID: &str = "marshlight";

/// Marks a canvas that a device is drawing in. A canvas has one context, which two devices cannot share.
const IN_USE_ATTRIBUTE: &str = "data-marshlight-device";

pub(super) struct Canvas {
    pub(super) element: HtmlCanvasElement,
    /// Whether the device made it, and so takes it away again.
    pub(super) is_ours: bool,
    /// The builder's, which overrules the screen's.
    scale_factor: Option<f64>,
}

impl Canvas {
    pub(super) fn open(options: &Options) -> Result<Self> {
        let id = options.canvas.as_deref().unwrap_or(DEFAULT_ID);
        let found = document()?.get_element_by_id(id).and_then(|element| element.dyn_into::<HtmlCanvasElement>().ok());
        let (element, is_ours) = match (found, &options.canvas) {
            (Some(element), _) if !element.has_attribute(IN_USE_ATTRIBUTE) => (element, false),
            (_, None) => (create_element("canvas")?, true),
            (Some(_), Some(_)) => return Err(no_display(format!("another device is using the canvas {id:?}"))),
            (None, Some(_)) => return Err(no_display(format!("the page has no <canvas> with the id {id:?}"))),
        };
        if is_ours {
            append_to_page(&element)?;
        }
        _ = element.set_attribute(IN_USE_ATTRIBUTE, "");
        // A canvas takes keys only if it can have the focus, and all touches only if they do not scroll the page.
        element.set_tab_index(element.tab_index().max(0));
        set_style(&element, "touch-action", "none");
        let canvas = Self { element, is_ours, scale_factor: options.scale_factor };
        canvas.set_size_unless_styled(options.size);
        Ok(canvas)
    }

    /// A canvas that no style sizes is as large on the page as it has pixels. On a screen with two pixels to a point it
    /// would then double in every frame, so its size is fixed.
    fn set_size_unless_styled(&self, (width, height): (u32, u32)) {
        let [small, large] = [1, 2].map(|factor| {
            self.element.set_width(factor * width.max(1));
            self.element.set_height(factor * height.max(1));
            self.size_in_points()
        });
        // One that is hidden for now has no size to tell by, so it gets one that any style overrules.
        if large == (0, 0) {
            set_style(&self.element, "contain", "size");
            set_style(&self.element, "contain-intrinsic-size", &format!("{width}px {height}px"));
        }
        if small.0 != large.0 || small == (width, height) && small.1 != large.1 {
            set_style(&self.element, "width", &format!("{width}px"));
        }
        // A height that follows a limited width keeps doing so.
        if small.1 != large.1 {
            set_style(&self.element, "aspect-ratio", &format!("{width} / {height}"));
        }
    }

    pub(super) fn set_size(&self, (width, height): (u32, u32)) {
        set_style(&self.element, "width", &format!("{width}px"));
        set_style(&self.element, "height", &format!("{height}px"));
    }

    fn size_in_points(&self) -> (u32, u32) {
        [self.element.client_width(), self.element.client_height()].map(i32::unsigned_abs).into()
    }

    pub(super) fn scale_factor(&self) -> f64 {
        self.scale_factor.unwrap_or_else(|| browser_window().map_or(1.0, |window| window.device_pixel_ratio()))
    }

    /// Gives the canvas a pixel for each that it covers, and returns its size in them.
    pub(super) fn fit_pixels(&self) -> (u32, u32) {
        let (width, height) = in_pixels(self.size_in_points(), self.scale_factor());
        // Setting a size clears the canvas, even if it is the same.
        if width > 0 && height > 0 && (width, height) != (self.element.width(), self.element.height()) {
            self.element.set_width(width);
            self.element.set_height(height);
        }
        (width, height)
    }

    /// Where `event` happened, in the canvas's pixels.
    pub(super) fn position_of(&self, event: &MouseEvent) -> Vec2 {
        let bounds = self.element.get_bounding_client_rect();
        let x = f64::from(event.client_x() - self.element.client_left()) - bounds.left();
        let y = f64::from(event.client_y() - self.element.client_top()) - bounds.top();
        (vec2(x, y) * self.scale_factor()).map(|pixels| pixels as f32)
    }
}

impl Drop for Canvas {
    fn drop(&mut self) {
        _ = self.element.remove_attribute(IN_USE_ATTRIBUTE);
        set_style(&self.element, "cursor", "");
        if self.is_ours {
            self.element.remove();
        }
    }
}
