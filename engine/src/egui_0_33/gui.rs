//! [`Gui`]: an egui context that takes its input from a device and draws with that device's driver.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use egui::load::SizedTexture;
use egui::{Context, FullOutput, OutputCommand, RawInput};

use super::fallback_fonts::FallbackFonts;
use super::input_router::{GuiArea, InputRouter};
use super::painter::Painter;
use super::translate::{self, EventTranslator, ScreenMapping};
use crate::base::{Cursor, CursorIcon, DeferredPanic, Error, ErrorKind, Event, Handle, Result};
use crate::scene::{EventFilter, SceneManager, Services};
use crate::video::Texture;

/// The passes that run before the first frame. egui takes one invisible pass to size a new window, and one for its
/// content.
const WARM_UP_PASSES: usize = 2;
/// How long before the first frame the warm-up passes are dated, so that fade-in animations have ended by then.
const WARM_UP_SECONDS: f64 = 10.0;
/// The largest texture that OpenGL 3.3 hardware is assumed to support. egui also makes its font atlas this wide.
const MAX_TEXTURE_SIDE: usize = 8192;

/// An immediate-mode GUI. It gets events after the event receiver. An event that it consumes reaches no listener or
/// animator.
///
/// ```
/// # use marshlight::prelude::*;
/// use marshlight::egui_0_33::{Gui, egui};
///
/// # let device = Device::builder().driver(DriverType::Null).frame_limit(2).build()?;
/// # let (driver, scene) = (device.video_driver(), device.scene_manager());
/// let gui = Gui::new(&scene);
/// let mut speed = 1.0;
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
/// The GUI does not keep the device alive. Its textures are freed when it is dropped or the device closes.
#[doc(alias = "IGUIEnvironment", alias = "getGUIEnvironment")]
pub struct Gui {
    state: Rc<State>,
    services: Weak<Services>,
}

#[derive(Default)]
struct State {
    context: Context,
    router: RefCell<InputRouter>,
    translator: RefCell<EventTranslator>,
    painter: RefCell<Painter>,
    fallback_fonts: RefCell<FallbackFonts>,
    /// `None` until the GUI is first drawn.
    last_drawn: Cell<Option<LastDrawn>>,
    /// The cursor icon that the program set, while the GUI overrides it.
    program_icon: Cell<Option<CursorIcon>>,
    /// Borrowed during `draw`, to detect a nested call.
    drawing: RefCell<()>,
}

#[derive(Clone, Copy)]
struct LastDrawn {
    area: GuiArea,
    /// The device's frame count at that time.
    frame: u64,
}

impl Gui {
    /// Creates a GUI for the device of `scene`. Among several GUIs the newest gets events first, so draw the newest
    /// last.
    pub fn new(scene: &SceneManager) -> Self {
        let state = Rc::new(State::default());
        // In a browser, egui cannot tell which system's keys its text fields should follow.
        if scene.services.input.has_mac_shortcuts() {
            state.context.set_os(egui::os::OperatingSystem::Mac);
        }
        scene.services.add_event_filter(Rc::<State>::downgrade(&state));
        Self { state, services: Rc::downgrade(&scene.services) }
    }

    /// Runs `describe` to build the GUI with the input since the last call, and draws the result over the viewport.
    ///
    /// Call this once a frame, after the scene is drawn. A GUI that stops being drawn takes no input. `describe` may
    /// run several times while egui measures new widgets, but only one of those runs has the input.
    ///
    /// # Errors
    /// No frame was begun, the device is closed, this is inside `describe`, or a texture is another device's.
    pub fn draw(&self, mut describe: impl FnMut(&Context)) -> Result<()> {
        let state = &*self.state;
        let services = self.services.upgrade().ok_or_else(Error::closed)?;
        let context = &state.context;
        let driver = &services.driver;
        driver.ensure_in_frame()?;
        let busy = |_| Error::new(ErrorKind::Busy, "a GUI cannot be drawn from inside its own `draw`");
        let _drawing = state.drawing.try_borrow_mut().map_err(busy)?;

        let viewport = driver.viewport();
        let scale_factor = services.scale_factor.get() as f32;
        let mapping = ScreenMapping { viewport, pixels_per_point: scale_factor * context.zoom_factor() };
        let mut base_input = RawInput {
            screen_rect: Some(mapping.screen_rect()),
            time: Some(0.0),
            max_texture_side: Some(MAX_TEXTURE_SIDE),
            focused: services.input.has_focus(),
            modifiers: translate::modifiers(&services.input),
            ..RawInput::default()
        };
        base_input.viewports.entry(base_input.viewport_id).or_default().native_pixels_per_point = Some(scale_factor);

        let mut output = FullOutput::default();
        let mut uncovered = egui::Rect::EVERYTHING;
        // A panic in `describe` is deferred: egui's pass must end, and egui sends each texture change only once.
        let mut panic = DeferredPanic::default();
        let mut run = |input| {
            output.append(context.run(input, |context| {
                if !panic.is_pending() {
                    panic.catch(|| describe(context));
                }
                uncovered = GuiArea::uncovered_by_panels(context);
            }));
            state.fallback_fonts.borrow_mut().add_missing(context, &output.shapes);
        };
        if state.last_drawn.get().is_none() {
            for _ in 0..WARM_UP_PASSES {
                run(base_input.clone());
            }
        }
        if state.visible_area(&services).is_none() {
            state.router.borrow_mut().discard_stale();
        }
        let frames = services.frames.get();
        let queue = state.router.borrow_mut().take_queued(&services.input);
        let events = state.translator.borrow_mut().translate(queue, mapping, &services);
        let dropped_file = |path| egui::DroppedFile { path: Some(path), ..Default::default() };
        let dropped_files = services.input.dropped_files().into_iter().map(dropped_file).collect();
        run(RawInput {
            events,
            dropped_files,
            time: Some(WARM_UP_SECONDS + frames.elapsed.as_secs_f64()),
            ..base_input
        });

        let mapping = ScreenMapping { viewport, pixels_per_point: output.pixels_per_point };
        state.last_drawn.set(Some(LastDrawn { area: GuiArea { mapping, uncovered }, frame: frames.count }));
        state.override_cursor_icon(translate::cursor_icon(output.platform_output.cursor_icon), &services.cursor);
        for command in output.platform_output.commands {
            if let OutputCommand::CopyText(text) = command {
                services.clipboard.set_text(&text);
            }
        }
        if let Some(text_field) = output.platform_output.ime {
            services.input.set_gui_caret(mapping.to_pixels(text_field.cursor_rect));
        }
        let meshes = context.tessellate(output.shapes, output.pixels_per_point);
        let painted = state.painter.borrow_mut().paint(driver, &output.textures_delta, &meshes, mapping);
        panic.resume();
        painted
    }

    /// egui's context, for its style, fonts and zoom.
    pub fn context(&self) -> &Context {
        &self.state.context
    }

    /// Stops characters that the GUI's fonts lack from being drawn with the system's fonts, so that it looks the same
    /// on every machine. Call this before the first [`draw`](Self::draw).
    pub fn disable_system_fonts(&self) {
        self.state.fallback_fonts.borrow_mut().is_disabled = true;
    }

    /// Makes a texture or a render target usable in egui: `ui.image(gui.image(&texture))`. One texel is one point.
    ///
    /// The GUI does not become an owner of the texture, and draws nothing for a texture that has been freed.
    pub fn image(&self, texture: &Handle<Texture>) -> SizedTexture {
        let (width, height) = texture.size();
        SizedTexture::new(self.state.painter.borrow_mut().register_user_texture(texture), [width as f32, height as f32])
    }

    /// Whether key events go to the GUI. [`Input`](crate::base::Input) also records those keys, so check this before
    /// polling.
    pub fn wants_keyboard(&self) -> bool {
        self.visible_area().is_some() && self.state.context.wants_keyboard_input()
    }

    /// Whether mouse events go to the GUI: the pointer is over the GUI, or is in a drag that began there.
    pub fn wants_mouse(&self) -> bool {
        let Some(area) = self.visible_area() else { return false };
        let Some(services) = self.services.upgrade() else { return false };
        let is_over = area.covers(&self.state.context, services.input.mouse_position());
        !services.cursor.is_grabbed() && self.state.router.borrow().owns_mouse(is_over)
    }

    fn visible_area(&self) -> Option<GuiArea> {
        self.state.visible_area(&*self.services.upgrade()?)
    }
}

impl State {
    /// Where the GUI is on the screen. `None` unless it was drawn in this frame or the previous one.
    fn visible_area(&self, services: &Services) -> Option<GuiArea> {
        let LastDrawn { area, frame } = self.last_drawn.get()?;
        if frame + 1 >= services.frames.get().count { Some(area) } else { None }
    }

    /// Shows `icon` in place of the program's cursor icon. `None` restores the program's icon.
    fn override_cursor_icon(&self, icon: Option<CursorIcon>, cursor: &Cursor) {
        let program_icon = self.program_icon.take().unwrap_or(cursor.icon());
        if icon.is_some() {
            self.program_icon.set(Some(program_icon));
        }
        cursor.set_icon(icon.unwrap_or(program_icon));
    }
}

impl EventFilter for State {
    fn consumes(&self, event: &Event, services: &Services) -> bool {
        let visible_area = self.visible_area(services);
        if visible_area.is_none() {
            self.override_cursor_icon(None, &services.cursor);
        }
        self.router.borrow_mut().consumes(event, visible_area, &self.context, services)
    }

    fn close(&self) {
        self.painter.take();
        self.router.take();
        self.last_drawn.take();
    }
}

impl Drop for Gui {
    fn drop(&mut self) {
        if let Some(services) = self.services.upgrade() {
            self.state.override_cursor_icon(None, &services.cursor);
        }
    }
}

impl std::fmt::Debug for Gui {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Gui").field("is_shown", &self.visible_area().is_some()).finish_non_exhaustive()
    }
}
