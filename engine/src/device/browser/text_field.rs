//! Text input. Input methods and a phone's keyboard work only in a field, so an invisible one lies at the caret.

use std::cell::Cell;

use web_sys::{CompositionEvent, FocusOptions, HtmlElement, HtmlTextAreaElement, InputEvent};

use super::canvas::Canvas;
use super::page_events::{Listeners, PageEvents};
use super::{append_to_page, create_element, set_style};
use crate::base::{Event, Rect, Result};

/// A phone zooms in on a field whose letters are smaller than 16 points.
const STYLE: &str = "position: fixed; width: 1px; margin: 0; border: 0; padding: 0; opacity: 0; font-size: 16px; \
    pointer-events: none; overflow: hidden; resize: none; display: none";

pub(super) struct TextField {
    pub(super) element: HtmlTextAreaElement,
    is_open: Cell<bool>,
}

impl TextField {
    pub(super) fn new() -> Result<Self> {
        let element: HtmlTextAreaElement = create_element("textarea")?;
        element.style().set_css_text(STYLE);
        element.set_tab_index(-1);
        for attribute in ["autocapitalize", "autocomplete", "autocorrect"] {
            _ = element.set_attribute(attribute, "off");
        }
        append_to_page(&element)?;
        Ok(Self { element, is_open: false.into() })
    }

    /// It cannot have the focus while the canvas fills the screen.
    pub(super) fn has_focus(&self) -> bool {
        self.element.matches(":focus") == Ok(true)
    }

    /// Gives the focus to this field if it is open, and otherwise to the canvas.
    pub(super) fn take_focus(&self, canvas: &Canvas) {
        let element: &HtmlElement = if self.is_open.get() { &self.element } else { &canvas.element };
        let options = FocusOptions::new();
        options.set_prevent_scroll(true);
        _ = element.focus_with_options(&options);
    }
}

impl Drop for TextField {
    fn drop(&mut self) {
        self.element.remove();
    }
}

/// Opens the field at `caret`, which is in the canvas's pixels, or closes it.
pub(super) fn place(page: &PageEvents, caret: Option<Rect>) {
    let PageEvents { canvas, text_field, .. } = page;
    let element = &text_field.element;
    if let Some(caret) = caret {
        let bounds = canvas.element.get_bounding_client_rect();
        let in_points = |origin: f64, pixels: f32| format!("{}px", origin + f64::from(pixels) / canvas.scale_factor());
        set_style(element, "left", &in_points(bounds.left(), caret.x));
        set_style(element, "top", &in_points(bounds.top(), caret.y));
        set_style(element, "height", &in_points(0.0, caret.height));
        set_style(element, "display", "block");
    }
    if text_field.is_open.replace(caret.is_some()) != caret.is_some() {
        if page.has_focus() {
            text_field.take_focus(canvas);
        }
        if caret.is_none() {
            set_style(element, "display", "none");
        }
    }
}

pub(super) fn listen(listeners: &mut Listeners, page: &PageEvents) {
    let element = &page.text_field.element;
    listeners.add(element, "compositionupdate", |page, event: &CompositionEvent| {
        let text = event.data().unwrap_or_default();
        page.push(Event::Preedit { cursor: Some(text.len()..text.len()), text });
    });
    listeners.add(element, "compositionend", |page, event: &CompositionEvent| {
        page.push(Event::Preedit { text: String::new(), cursor: None });
        let text = event.data().unwrap_or_default().replace(char::is_control, "");
        if !text.is_empty() {
            page.push(Event::Commit(text));
        }
        page.text_field.element.set_value("");
    });
    listeners.add(element, "input", |page, event: &InputEvent| {
        if !event.is_composing() {
            let field = &page.text_field.element;
            for character in field.value().chars().filter(|character| !character.is_control()) {
                page.push(Event::Text(character));
            }
            field.set_value("");
        }
    });
}
