//! The GUI: its pixels, and which events it keeps from the scene.

use std::time::Duration;

use marshlight::egui_0_33::Gui;
use marshlight::egui_0_33::egui::{self, Color32, Context, Ui};

use crate::support::*;

const ON_GUI: Vec2 = vec2(20.0, 10.0);
const ON_SCENE: Vec2 = vec2(150.0, 80.0);

/// A device of 200 by 100 points with a GUI, and a log of the events that reach its scene.
struct Fixture {
    device: Handle<Device>,
    gui: Gui,
    heard: Log<Event>,
}

#[derive(Clone)]
struct EventRecorder(Log<Event>);

impl ISceneNodeAnimator for EventRecorder {
    fn animate_node(&mut self, _: &SceneNode, _: u64) {}

    fn on_event(&mut self, _: &SceneNode, event: &Event) -> bool {
        self.0.push(event.clone());
        false
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }
}

impl Fixture {
    fn new(driver: DriverType, scale_factor: f64) -> Self {
        let builder = headless().driver(driver).size(200, 100).scale_factor(scale_factor);
        let device = builder.fixed_time_step(Duration::from_millis(20)).build().unwrap();
        let scene = device.scene_manager();
        let heard = Log::new();
        scene.add_camera([0.0; 3], [0.0, 0.0, 1.0]).add_animator(EventRecorder(heard.clone()));
        Self { gui: Gui::new(&scene), device, heard }
    }

    fn null() -> Self {
        Self::new(DriverType::Null, 1.0)
    }

    fn frame(&self, events: impl IntoIterator<Item = Event>, describe: impl FnMut(&Context)) {
        self.device.post_events(events);
        assert!(self.device.run());
        let driver = self.device.video_driver();
        driver.begin_scene(Color::rgb8(0, 0, 100)).unwrap();
        self.device.scene_manager().draw_all().unwrap();
        self.gui.draw(describe).unwrap();
        driver.end_scene().unwrap();
    }

    /// Runs a frame with `contents` in the top left corner.
    fn area(&self, events: impl IntoIterator<Item = Event>, mut contents: impl FnMut(&mut Ui)) {
        self.frame(events, |ctx| _ = egui::Area::new("area".into()).fixed_pos([0.0; 2]).show(ctx, &mut contents));
    }

    /// Whether a button of 60 by 30 points is clicked.
    fn button(&self, events: impl IntoIterator<Item = Event>) -> bool {
        let mut is_clicked = false;
        self.area(events, |ui| is_clicked |= ui.add_sized([60.0, 30.0], egui::Button::new("Go")).clicked());
        is_clicked
    }

    fn text(&self, events: impl IntoIterator<Item = Event>, text: &mut String) {
        self.area(events, |ui| _ = ui.add_sized([100.0, 30.0], egui::TextEdit::singleline(text)));
    }

    /// A fixture whose text field has the focus, with the caret at the end of `text`.
    fn editing(text: &mut String) -> Self {
        let fixture = Self::null();
        fixture.text([], text);
        fixture.text([Event::MouseMoved(ON_GUI)], text);
        fixture.text([down(ON_GUI), up(ON_GUI)], text);
        fixture.text([Event::KeyDown(Key::End), Event::KeyUp(Key::End)], text);
        fixture
    }

    fn screenshot(&self) -> Image {
        self.device.video_driver().screenshot().unwrap()
    }

    fn color_at(&self, x: u32, y: u32) -> [u8; 3] {
        let [r, g, b, _] = self.screenshot().pixel(x, y).unwrap();
        [r, g, b]
    }
}

fn down(at: Vec2) -> Event {
    Event::MouseDown(MouseButton::Left, at)
}

fn up(at: Vec2) -> Event {
    Event::MouseUp(MouseButton::Left, at)
}

fn touch_event(id: u64, phase: TouchPhase, position: Vec2) -> Event {
    Event::Touch { id, phase, position }
}

fn shortcut(key: Key, letter: char) -> [Event; 5] {
    let command = if cfg!(target_os = "macos") { Key::SuperLeft } else { Key::ControlLeft };
    [Event::KeyDown(command), Event::KeyDown(key), Event::Text(letter), Event::KeyUp(key), Event::KeyUp(command)]
}

fn rect(x: f32, y: f32, width: f32, height: f32) -> egui::Rect {
    egui::Rect::from_min_size(egui::pos2(x, y), egui::vec2(width, height))
}

#[test]
fn shapes_are_scaled_clipped_and_blended_premultiplied() {
    let fixture = Fixture::new(DriverType::OpenGl, 2.0);
    fixture.frame([], |ctx| {
        let painter = ctx.layer_painter(egui::LayerId::background());
        painter.with_clip_rect(rect(0.0, 0.0, 20.0, 20.0)).rect_filled(rect(10.0, 10.0, 30.0, 30.0), 0, Color32::RED);
        painter.rect_filled(rect(50.0, 0.0, 10.0, 10.0), 0, Color32::from_rgba_premultiplied(128, 0, 0, 128));
        painter.rect_filled(rect(70.0, 0.0, 10.0, 10.0), 0, Color32::from_rgb_additive(0, 90, 50));
    });
    let red = [255, 0, 0];
    let behind = [0, 0, 100];
    let places = [(19, 30), (20, 20), (39, 39), (40, 30), (30, 40)];
    assert_eq!(places.map(|(x, y)| fixture.color_at(x, y)), [behind, red, red, behind, behind]);
    assert_color(fixture.color_at(110, 10), [128, 0, 50]);
    assert_color(fixture.color_at(150, 10), [0, 90, 150]);
}

#[test]
fn a_window_is_whole_in_the_first_frame_and_later_glyphs_reach_the_atlas() {
    let picture_after = |texts: &[&str]| {
        let fixture = Fixture::new(DriverType::OpenGl, 1.0);
        for text in texts {
            fixture.frame([], |ctx| {
                _ = egui::Window::new("Title").fixed_size([120.0, 30.0]).show(ctx, |ui| ui.label(*text))
            });
        }
        fixture.screenshot()
    };
    let first = picture_after(&["Жλж"]);
    assert_ne!(first, picture_after(&["λλλ"]));
    let later = picture_after(&["λλλ", "Жλж", "Жλж"]);
    assert!(first.rgba().iter().zip(later.rgba()).all(|(a, b)| a.abs_diff(*b) <= 2));
}

#[test]
fn textures_and_render_targets_are_shown_upright_and_not_owned() {
    let fixture = Fixture::new(DriverType::OpenGl, 1.0);
    let driver = fixture.device.video_driver();
    let image = Image::from_fn(20, 20, |_, y| if y < 10 { Color::RED } else { Color::GREEN.with_alpha(0.5) });
    let texture = driver.add_texture("t", &image).unwrap();
    let target = driver.add_render_target("r", 20, 20).unwrap();
    let top_half = || driver.draw_2d(|canvas| canvas.fill_rect(Rect::new(0.0, 10.0, 20.0, 10.0), Color::YELLOW));
    driver.draw_into(&target, Color::WHITE, top_half).unwrap();
    let images = [&texture, &target].map(|texture| fixture.gui.image(texture));
    let show = || fixture.area([], |ui| _ = ui.horizontal(|ui| images.map(|image| ui.image(image))));
    show();
    for (x, y, color) in [(10, 4, [255, 0, 0]), (10, 16, [0, 128, 50]), (38, 4, [255, 255, 0]), (38, 16, [255; 3])] {
        assert_color(fixture.color_at(x, y), color);
    }
    assert!(target.drop());
    show();
    assert_eq!(fixture.color_at(38, 4), [0, 0, 100]);
}

#[test]
fn a_click_goes_to_the_receiver_and_then_to_the_gui_or_the_scene() {
    let fixture = Fixture::new(DriverType::Null, 2.0);
    let inside = vec2(110.0, 50.0);
    let outside = vec2(140.0, 50.0);
    fixture.button([]);
    assert!(fixture.button([down(inside), up(inside)]) && fixture.gui.wants_mouse());
    assert!(!fixture.button([down(outside), up(outside)]) && !fixture.gui.wants_mouse());
    assert_eq!(fixture.heard.take(), [down(outside), up(outside)]);
    fixture.device.set_event_receiver(|_: &Event| true);
    assert!(!fixture.button([down(inside), up(inside)]));
}

#[test]
fn the_pointer_is_measured_from_the_viewport() {
    let fixture = Fixture::null();
    fixture.device.video_driver().set_viewport(Viewport::new(120, 60, 80, 40)).unwrap();
    fixture.button([]);
    assert!(fixture.button([down(ON_SCENE), up(ON_SCENE)]));
    assert!(!fixture.button([down(ON_GUI), up(ON_GUI)]));
    assert_eq!(fixture.heard.take(), [down(ON_GUI), up(ON_GUI)]);
}

#[test]
fn a_drag_stays_with_whoever_it_began_on() {
    let fixture = Fixture::null();
    fixture.button([]);
    fixture.button([down(ON_GUI), Event::MouseMoved(ON_SCENE), up(ON_SCENE)]);
    assert_eq!(fixture.heard.take(), []);
    let drag = [down(ON_SCENE), Event::MouseMoved(ON_GUI), up(ON_GUI)];
    assert!(!fixture.button(drag.clone()));
    assert_eq!(fixture.heard.take(), drag);
}

#[test]
fn a_release_that_the_receiver_keeps_still_ends_the_drag() {
    let fixture = Fixture::null();
    fixture.device.set_event_receiver(|event: &Event| matches!(event, Event::MouseUp(..)));
    fixture.button([]);
    fixture.button([down(ON_GUI), up(ON_GUI)]);
    fixture.button([Event::MouseMoved(ON_SCENE)]);
    assert_eq!(fixture.heard.take(), [Event::MouseMoved(ON_SCENE)]);
    assert!(!fixture.gui.context().input(|input| input.pointer.any_down()));
}

#[test]
fn panels_and_modals_cover_the_scene() {
    let reaches_scene = |describe: fn(&Context)| {
        let fixture = Fixture::null();
        fixture.frame([], describe);
        [ON_GUI, ON_SCENE].map(|at| {
            fixture.device.post_events([down(at), up(at)]);
            !fixture.heard.take().is_empty()
        })
    };
    assert_eq!(reaches_scene(|_| {}), [true, true]);
    assert_eq!(reaches_scene(|ctx| _ = egui::SidePanel::left("p").exact_width(50.0).show(ctx, |_| {})), [false, true]);
    assert_eq!(reaches_scene(|ctx| _ = egui::CentralPanel::default().show(ctx, |_| {})), [false, false]);
    assert_eq!(reaches_scene(|ctx| _ = egui::Modal::new("m".into()).show(ctx, |ui| ui.label("?"))), [false, false]);
}

#[test]
fn typing_edits_the_text_and_a_key_held_from_before_is_released_in_the_scene() {
    let fixture = Fixture::null();
    let mut text = String::new();
    fixture.text([], &mut text);
    fixture.text([Event::KeyDown(Key::W), Event::MouseMoved(ON_GUI)], &mut text);
    fixture.text([down(ON_GUI), up(ON_GUI)], &mut text);
    assert!(fixture.gui.wants_keyboard());
    fixture.text("aé中x".chars().map(Event::Text).chain([Event::KeyUp(Key::W)]), &mut text);
    fixture.text([Event::KeyDown(Key::Backspace), Event::KeyUp(Key::Backspace)], &mut text);
    assert_eq!(text, "aé中");
    for (key, letter) in [(Key::A, 'a'), (Key::X, 'x'), (Key::V, 'v'), (Key::V, 'v')] {
        fixture.text(shortcut(key, letter), &mut text);
    }
    assert_eq!(text, "aé中aé中");
    fixture.text([Event::KeyDown(Key::Enter)], &mut text);
    assert!(!fixture.gui.wants_keyboard());
    fixture.text([Event::KeyUp(Key::Enter), Event::Text('z')], &mut text);
    assert_eq!(fixture.heard.take(), [Event::KeyDown(Key::W), Event::KeyUp(Key::W), Event::Text('z')]);
}

#[test]
fn a_text_field_uses_the_devices_clipboard_and_the_layouts_shortcuts() {
    let mut text = "old".to_owned();
    let fixture = Fixture::editing(&mut text);
    let input = fixture.device.input();
    let clipboard = fixture.device.clipboard();
    // On Dvorak.
    for (key, label) in [(Key::B, 'x'), (Key::Period, 'v'), (Key::Slash, 'z'), (Key::V, 'k')] {
        input.set_key_label(key, label);
    }
    clipboard.set_text(" new");
    fixture.text(shortcut(Key::V, 'k'), &mut text);
    assert_eq!(text, "old");
    fixture.text(shortcut(Key::Period, 'v'), &mut text);
    assert_eq!(text, "old new");
    fixture.text(shortcut(Key::Slash, 'z'), &mut text);
    assert_eq!(text, "old");
    fixture.text(shortcut(Key::A, 'a'), &mut text);
    fixture.text(shortcut(Key::B, 'x'), &mut text);
    assert_eq!([&text, &clipboard.text()], ["", "old"]);

    input.set_mac_shortcuts(false);
    fixture.text([Key::ShiftLeft, Key::Insert].map(Event::KeyDown), &mut text);
    input.set_mac_shortcuts(true);
    fixture
        .text([Event::KeyUp(Key::ShiftLeft), Event::KeyDown(Key::SuperLeft), Event::KeyDown(Key::Period)], &mut text);
    assert_eq!((&*text, fixture.heard.take()), ("oldold", vec![]));
}

#[test]
fn an_input_method_composes_at_the_caret() {
    let preedit = |text: &str| Event::Preedit { text: text.to_owned(), cursor: None };
    let commit = |text: &str| Event::Commit(text.to_owned());
    let mut text = "ab".to_owned();
    let fixture = Fixture::editing(&mut text);
    let steps = [
        (vec![Event::KeyDown(Key::Left), Event::KeyUp(Key::Left)], "ab"),
        (vec![preedit("zh")], "azhb"),
        (vec![preedit("zhong")], "azhongb"),
        (vec![commit("中"), preedit("w")], "a中wb"),
        (vec![preedit(""), commit("文")], "a中文b"),
        (vec![commit("，")], "a中文，b"),
        (vec![preedit("x")], "a中文，xb"),
        (vec![preedit("")], "a中文，b"),
        (vec![Event::KeyDown(Key::Backspace), Event::KeyUp(Key::Backspace)], "a中文b"),
    ];
    for (events, expected) in steps {
        fixture.text(events, &mut text);
        assert_eq!(text, expected);
    }
    assert_eq!(fixture.heard.take(), []);
}

#[test]
fn text_input_is_on_at_the_caret_only_while_a_field_is_edited() {
    let mut text = String::new();
    let fixture = Fixture::editing(&mut text);
    let input = fixture.device.input();
    let at_start = input.text_input_caret().unwrap();
    fixture.text("mmm".chars().map(Event::Text), &mut text);
    let after_typing = input.text_input_caret().unwrap();
    assert!(at_start.x < 10.0 && (25.0..60.0).contains(&after_typing.x) && at_start.max().y < 30.0, "{after_typing:?}");
    fixture.gui.context().set_zoom_factor(2.0);
    fixture.text([], &mut text);
    assert!(input.text_input_caret().unwrap().x > 1.8 * after_typing.x);

    assert!(fixture.device.run());
    assert_eq!(input.text_input_caret(), None, "the GUI was not drawn in this frame");
    fixture.text([], &mut text);
    fixture.text([Event::KeyDown(Key::Escape)], &mut text);
    assert_eq!(input.text_input_caret(), None);
}

#[test]
fn egui_is_told_of_dropped_files() {
    let fixture = Fixture::null();
    fixture.frame([], |_| {});
    let mut dropped = Vec::new();
    for events in [vec![Event::FileDropped("ship.obj".into())], vec![]] {
        fixture.frame(events, |ctx| dropped.extend(ctx.input(|input| input.raw.dropped_files.clone())));
    }
    assert!(matches!(&dropped[..], [file] if file.path == Some("ship.obj".into())));
}

/// Only on Linux can a process be told where the system's fonts are.
#[cfg(target_os = "linux")]
#[test]
fn chinese_is_drawn_with_a_font_of_the_systems() {
    const MARKER: &str = "MARSHLIGHT_TEST_HAS_OWN_FONTS";
    if std::env::var_os(MARKER).is_none() {
        let folder = Folder::new();
        let font = std::fs::read(media("hanzi.ttf")).unwrap();
        folder.write("fonts/damaged.ttf", &font[..font.len() / 2]);
        folder.write("fonts/hanzi.ttf", font);
        let settings = format!("<fontconfig><dir>{}</dir></fontconfig>", folder.path("fonts").display());
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        again.args(["--exact", "egui_0_33::chinese_is_drawn_with_a_font_of_the_systems"]);
        let output =
            again.env(MARKER, "1").env("FONTCONFIG_FILE", folder.write("fonts.conf", settings)).output().unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        return assert!(report.contains("1 passed"), "{report}");
    }
    // Two characters that are both missing look alike.
    let are_told_apart = |texts: [&str; 2], uses_system_fonts: bool| {
        let [first, second] = texts.map(|text| {
            let fixture = Fixture::new(DriverType::OpenGl, 1.0);
            if !uses_system_fonts {
                fixture.gui.disable_system_fonts();
            }
            fixture.area([], |ui| _ = ui.label(text));
            fixture.screenshot()
        });
        first != second
    };
    assert!(are_told_apart(["中", "文"], true));
    assert!(!are_told_apart(["中", "文"], false));
    assert!(!are_told_apart(["가", "나"], true));
}

#[test]
fn the_wheel_scrolls_what_is_under_the_mouse() {
    let fixture = Fixture::null();
    let wheel = Event::MouseWheel(vec2(0.0, -1.0));
    let offset_after = |events: &[Event]| {
        let mut offset = 0.0;
        fixture.area(events.to_vec(), |ui| {
            let area = egui::ScrollArea::vertical().max_height(64.0);
            offset = area.show(ui, |ui| ui.allocate_space(egui::vec2(60.0, 500.0))).state.offset.y;
        });
        offset
    };
    offset_after(&[]);
    assert!(offset_after(&[Event::MouseMoved(ON_GUI), wheel.clone()]) > 0.0);
    offset_after(&[Event::MouseMoved(ON_SCENE), wheel.clone()]);
    assert_eq!(fixture.heard.take(), [Event::MouseMoved(ON_SCENE), wheel]);
}

#[test]
fn a_tap_clicks_a_cancelled_one_does_not_and_other_fingers_reach_the_scene() {
    use TouchPhase::{Began, Cancelled, Ended, Moved};
    let fixture = Fixture::null();
    fixture.button([]);
    let other = [touch_event(2, Began, ON_SCENE), touch_event(2, Moved, ON_GUI), touch_event(2, Ended, ON_GUI)];
    for (end, clicks) in [(Ended, true), (Cancelled, false)] {
        assert!(!fixture.button([touch_event(1, Began, ON_GUI)]));
        assert_eq!(fixture.button([touch_event(1, end, ON_GUI)]), clicks);
    }
    fixture.button([touch_event(1, Began, ON_GUI)].into_iter().chain(other.clone()));
    assert_eq!(fixture.heard.take(), other);
}

#[test]
fn the_cursor_takes_eguis_icon_and_gets_its_own_back() {
    let fixture = Fixture::null();
    let mut text = String::new();
    let cursor = fixture.device.cursor();
    cursor.set_icon(CursorIcon::Crosshair);
    fixture.text([], &mut text);
    for (at, icon) in [(ON_GUI, CursorIcon::Text), (ON_SCENE, CursorIcon::Crosshair), (ON_GUI, CursorIcon::Text)] {
        fixture.text([Event::MouseMoved(at)], &mut text);
        assert_eq!(cursor.icon(), icon);
    }
    drop(fixture.gui);
    assert_eq!(cursor.icon(), CursorIcon::Crosshair);
}

#[test]
fn a_gui_that_is_not_drawn_or_a_grabbed_mouse_leaves_clicks_to_the_scene() {
    let fixture = Fixture::null();
    let click = [down(ON_GUI), up(ON_GUI)];
    fixture.button([]);
    fixture.device.cursor().set_grabbed(true);
    assert!(!fixture.button(click.clone()));
    assert_eq!(fixture.heard.take(), click);
    fixture.device.cursor().set_grabbed(false);
    assert!(fixture.device.run() && fixture.device.run());
    assert!(!fixture.button(click.clone()));
    assert_eq!(fixture.heard.take(), click);
}

#[test]
fn its_time_follows_the_fixed_step_while_the_timer_is_stopped() {
    let fixture = Fixture::null();
    fixture.device.timer().stop();
    let [first, second] = [(); 2].map(|()| {
        fixture.button([]);
        fixture.gui.context().input(|input| input.time)
    });
    assert!((second - first - 0.02).abs() < 1e-9, "{first} and {second}");
}

#[test]
fn drawing_at_the_wrong_time_is_an_error() {
    let fixture = Fixture::null();
    let failure = || fixture.gui.draw(|_| {}).unwrap_err().kind();
    assert_eq!(failure(), ErrorKind::InvalidCall);
    fixture.frame([], |_| assert_eq!(failure(), ErrorKind::Busy));
    fixture.device.close();
    assert_eq!(failure(), ErrorKind::Closed);
}

#[test]
fn its_textures_end_with_it_or_with_the_device() {
    let fixture = Fixture::null();
    fixture.button([]);
    let driver = fixture.device.video_driver();
    assert_eq!(driver.gpu_resources().textures, 1);
    drop(fixture.gui);
    assert_eq!(driver.gpu_resources().textures, 0);

    let mut survivor = None;
    assert_nothing_left_alive(|| {
        let fixture = Fixture::null();
        fixture.button([]);
        survivor = Some(fixture.gui);
    });
    assert_eq!(survivor.unwrap().draw(|_| {}).unwrap_err().kind(), ErrorKind::Closed);
}

#[test]
fn view_draws_its_panel_and_the_selected_box_in_a_picture_only_if_asked() {
    let folder = Folder::new();
    folder.write("model.obj", TRIANGLE_OBJ);
    let view = |options: &str| {
        let RunOutput { status, stderr: errors, .. } =
            folder.run(&format!("view model.obj --background 0000ff --screenshot o.png {options}"));
        assert_eq!((status, &*errors), (0, ""));
        load_image(folder.path("o.png"))
    };
    let has_box = |picture: &Image| picture.rgba().chunks(4).any(|it| it[0] > 200 && it[1] > 150 && it[2] < 110);
    let plain = view("");
    let with_panel = view("--panel");
    assert_eq!((plain.pixel(2, 630), has_box(&plain)), (Some([0, 0, 255, 255]), false));
    assert_eq!((with_panel.pixel(2, 630), has_box(&with_panel)), (Some([27, 27, 27, 255]), true));
    assert_eq!(with_panel, view("--panel"));
}

#[test]
fn tab_takes_the_keyboard_unless_the_mouse_is_grabbed() {
    for is_grabbed in [false, true] {
        let fixture = Fixture::null();
        fixture.device.cursor().set_grabbed(is_grabbed);
        for events in [vec![], vec![Event::KeyDown(Key::Tab), Event::KeyUp(Key::Tab)], vec![]] {
            fixture.button(events);
        }
        assert_eq!(fixture.gui.wants_keyboard(), !is_grabbed);
    }
}

#[test]
fn a_click_as_it_is_hidden_does_not_wait_for_its_return() {
    let fixture = Fixture::null();
    fixture.button([]);
    fixture.device.post_events([down(ON_GUI), up(ON_GUI)]);
    assert!((0..3).all(|_| fixture.device.run()));
    assert!(!fixture.button([]));
    assert!(fixture.button([down(ON_GUI), up(ON_GUI)]));
}
