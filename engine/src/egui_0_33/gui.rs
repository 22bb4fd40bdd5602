//! An egui context that is joined to a device.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use egui::load::SizedTexture;
use egui::{Context, FullOutput, OutputCommand, RawInput};

use super::claims::{Claims, Layout};
use super::painter::Painter;
use super::translate::{self, Placement, Translator};
use crate::base::{Cursor, CursorIcon, Error, ErrorKind, Event, Handle, Result};
use crate::scene::{EventFilter, SceneManager, Services};
use crate::video::Texture;

/// egui measures a new window unseen, and then what is in it.
const REHEARSALS: usize = 2;
/// How long before the first frame those are, so that nothing is still fading in.
const HEAD_START_SECONDS: f64 = 10.0;
/// What OpenGL 3.3 hardware holds. egui also makes its font atlas this wide.
const MAX_TEXTURE_SIDE: usize = 8192;

/// An immediate-mode GUI. It hears of events after the receiver, and what it uses reaches no listener or animator.
///
/// ```
/// # use marshlight::prelude::*;
/// use marshlight::egui_0_33::{Gui, egui};
///
/// # let device = Device::builder().driver(DriverType::Null).frame_limit(2).build()?;
/// # let (driver, scene) = (device.video_driver(), device.scene_manager());
/// let (gui, mut speed) = (Gui::new(&scene), 1.0);
/// while device.run() {
///     driver.begin_scene(Color::BLACK)?;
///     scene.draw_all()?;
///     gui.draw(|ctx| {
///         egui::Window::new("Time").show(ctx, |ui| ui.add(egui::Slider::new(&mut speed, 0.0..=4.0)));
///     })?;
///     driver.end_scene()?;
///     device.timer().set_speed(speed);
/// }
/// # Ok::<(), marshlight::Error>(())
/// ```
///
/// It owns nothing of the device's, and its textures are freed when either ends.
#[doc(alias = "IGUIEnvironment", alias = "getGUIEnvironment")]
pub struct Gui {
    state: Rc<State>,
    services: Weak<Services>,
}

#[derive(Default)]
struct State {
    context: Context,
    claims: RefCell<Claims>,
    translator: RefCell<Translator>,
    painter: RefCell<Painter>,
    /// As it was last drawn, and in which frame.
    shown: Cell<Option<(Layout, u64)>>,
    /// The program's own, while the GUI shows another.
    replaced_icon: Cell<Option<CursorIcon>>,
    /// Borrowed during `draw`.
    drawing: RefCell<()>,
}

impl Gui {
    /// A GUI for the device of `scene`. Of several, the newest hears of events first, so draw that last.
    pub fn new(scene: &SceneManager) -> Self {
        let state = Rc::new(State::default());
        scene.services.add_event_filter(Rc::<State>::downgrade(&state));
        Self { state, services: Rc::downgrade(&scene.services) }
    }

    /// Has `describe` lay out the GUI, with the input since the last call, and draws it over the viewport.
    ///
    /// Call it once a frame, after the scene is drawn. A GUI that is no longer drawn takes no input.
    /// `describe` may be called several times, as egui measures what is new, but only one of those has the input.
    ///
    /// # Errors
    /// No frame was begun, the device is closed, this is inside `describe`, or a texture is another device's.
    pub fn draw(&self, mut describe: impl FnMut(&Context)) -> Result<()> {
        let (state, services) = (&*self.state, self.services.upgrade().ok_or_else(Error::closed)?);
        let (context, driver) = (&state.context, &services.driver);
        driver.ensure_in_frame()?;
        let busy = |_| Error::new(ErrorKind::Busy, "a GUI cannot be drawn from inside its own `draw`");
        let _drawing = state.drawing.try_borrow_mut().map_err(busy)?;

        let (viewport, scale_factor) = (driver.viewport(), services.scale_factor.get() as f32);
        let placement = Placement { viewport, pixels_per_point: scale_factor * context.zoom_factor() };
        let mut blank = RawInput {
            screen_rect: Some(placement.screen_rect()),
            time: Some(0.0),
            max_texture_side: Some(MAX_TEXTURE_SIDE),
            focused: services.input.has_focus(),
            modifiers: translate::modifiers(&services.input),
            ..RawInput::default()
        };
        blank.viewports.entry(blank.viewport_id).or_default().native_pixels_per_point = Some(scale_factor);

        let (mut output, mut uncovered) = (FullOutput::default(), egui::Rect::EVERYTHING);
        let mut run = |input| {
            output.append(context.run(input, |context| {
                describe(context);
                uncovered = Layout::uncovered_by_panels(context);
            }));
        };
        if state.shown.get().is_none() {
            (0..REHEARSALS).for_each(|_| run(blank.clone()));
        }
        if state.layout(&services).is_none() {
            state.claims.borrow_mut().forget_stale();
        }
        let (frames, heard) = (services.frames.get(), state.claims.borrow_mut().take_heard(&services.input));
        let events = state.translator.borrow_mut().events(heard, placement);
        run(RawInput { events, time: Some(HEAD_START_SECONDS + frames.elapsed.as_secs_f64()), ..blank });

        let placement = Placement { viewport, pixels_per_point: output.pixels_per_point };
        state.shown.set(Some((Layout { placement, uncovered }, frames.count)));
        state.show_icon(translate::cursor_icon(output.platform_output.cursor_icon), &services.cursor);
        for command in output.platform_output.commands {
            if let OutputCommand::CopyText(text) = command {
                state.translator.borrow_mut().clipboard = text;
            }
        }
        let meshes = context.tessellate(output.shapes, output.pixels_per_point);
        state.painter.borrow_mut().paint(driver, &output.textures_delta, &meshes, placement)
    }

    /// egui's context, for its style, fonts and zoom.
    pub fn context(&self) -> &Context {
        &self.state.context
    }

    /// A texture or a render target as egui knows it: `ui.image(gui.image(&texture))`. A texel is a point.
    ///
    /// The GUI is not one of its owners, and draws nothing for a texture that is gone.
    pub fn image(&self, texture: &Handle<Texture>) -> SizedTexture {
        let (width, height) = texture.size();
        SizedTexture::new(self.state.painter.borrow_mut().id_of(texture), [width as f32, height as f32])
    }

    /// Whether keys go to the GUI. [`Input`](crate::base::Input) counts those too, so ask this before polling it.
    pub fn wants_keyboard(&self) -> bool {
        self.layout().is_some() && self.state.context.wants_keyboard_input()
    }

    /// Whether the mouse is the GUI's: it is over it, or drags something of it.
    pub fn wants_mouse(&self) -> bool {
        self.layout().zip(self.services.upgrade()).is_some_and(|(layout, services)| {
            let is_over = layout.covers(&self.state.context, services.input.mouse_position());
            !services.cursor.is_grabbed() && self.state.claims.borrow().has_mouse(is_over)
        })
    }

    fn layout(&self) -> Option<Layout> {
        self.state.layout(&*self.services.upgrade()?)
    }
}

impl State {
    /// `None` unless it was drawn in this frame or the last.
    fn layout(&self, services: &Services) -> Option<Layout> {
        self.shown.get().filter(|(_, frame)| frame + 1 >= services.frames.get().count).map(|(layout, _)| layout)
    }

    /// With `None`, the program's own.
    fn show_icon(&self, icon: Option<CursorIcon>, cursor: &Cursor) {
        let own = self.replaced_icon.take().unwrap_or(cursor.icon());
        self.replaced_icon.set(icon.map(|_| own));
        cursor.set_icon(icon.unwrap_or(own));
    }
}

impl EventFilter for State {
    fn consumes(&self, event: &Event, services: &Services) -> bool {
        let layout = self.layout(services);
        if layout.is_none() {
            self.show_icon(None, &services.cursor);
        }
        self.claims.borrow_mut().consumes(event, layout, &self.context, services)
    }

    fn close(&self) {
        self.painter.take();
        self.claims.take();
        self.shown.take();
    }
}

impl Drop for Gui {
    fn drop(&mut self) {
        self.services.upgrade().inspect(|services| self.state.show_icon(None, &services.cursor));
    }
}

impl std::fmt::Debug for Gui {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Gui").field("is_shown", &self.layout().is_some()).finish_non_exhaustive()
    }
}
