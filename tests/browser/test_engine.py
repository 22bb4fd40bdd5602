"""The engine in a browser, through the programs of `checks.rs`."""

from harness import BrowserTest

PAGE = """<!doctype html><link rel="icon" href="hello.png"><body style="margin: 10px">{canvas}<script type="module">
    import init from "./browser-checks.js";
    addEventListener("marshlight-end", event => console.log(`end: ${{event.detail}}`));
    init();
</script>"""
CANVAS = '<canvas id="marshlight"></canvas>'

# Reports each AudioContext, and the first sound that is not silence.
AUDIO_SPY = """
    const Original = AudioContext;
    window.AudioContext = class extends Original {
        constructor(...all) { super(...all); console.log("audio opened"); }
    };
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function (...all) {
        if (this.context.state === "running" && this.buffer.getChannelData(0).some(sample => Math.abs(sample) > 0.01)) {
            console.log("audio heard");
        }
        start.apply(this, all);
    };
"""

# A gamepad that a test moves. Its class is the browser's own, and only its values are replaced.
FAKE_GAMEPAD = """
    const fake = (type, values) => Object.create(type.prototype, Object.fromEntries(
        Object.entries(values).map(([name, value]) => [name, { value, writable: true }])));
    window.pad = fake(Gamepad, {
        id: "Test pad", index: 0, connected: true, mapping: "standard", timestamp: 0, axes: [0, 0, 0, 0],
        buttons: Array.from({ length: 17 }, () => fake(GamepadButton, { pressed: false, touched: false, value: 0 })),
        vibrationActuator: { playEffect: async (kind, effect) => console.log(`${kind} ${JSON.stringify(effect)}`) },
    });
    navigator.getGamepads = () => [window.pad];
"""


class Engine(BrowserTest):
    def start(self, check, canvas=CANVAS, script=None, **options):
        self.new_page(**options)
        self.page.route("**/checks.html", lambda route: route.fulfill(body=PAGE.format(canvas=canvas), content_type="text/html"))
        if script:
            self.page.add_init_script(script)
        self.page.goto(f"checks.html#{check}")

    def wait_for_event(self, text):
        """Waits for a line of the console without running a script, which would count as the user's gesture."""
        if not any(text in line for line in self.log):
            self.page.wait_for_event("console", lambda message: text in message.text)

    def test_desktop_glsl_is_translated_and_errors_keep_their_lines(self):
        self.start("shaders")
        self.wait_for_log("end: null")

    def test_wireframe_is_drawn_with_lines(self):
        self.start("wireframe")
        self.wait_for_log("end: null")

    def test_files_are_fetched_and_loaded_in_the_background(self):
        self.start("fetching")
        self.wait_for_event("end: ")
        self.assertIn("404", self.problems.pop(0))
        self.wait_for_log("end: null")

    def test_a_saved_scene_outlives_the_page(self):
        self.start("saving")
        self.wait_for_log("saved 1 cubes")
        self.page.reload()
        self.wait_for_log("saved 2 cubes")

    def test_a_blocking_loop_ends_with_an_error_and_does_not_hang_the_page(self):
        self.start("blocking")
        self.wait_for_event("end: ")
        self.assertIn("next_frame().await", self.problems.pop())

    def test_a_lost_context_is_an_error_and_a_new_device_draws_again(self):
        self.start("context")
        self.wait_for_log("drawing")
        self.page.evaluate("""() => {
            window.loser = document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context");
            document.querySelector("canvas").addEventListener("webglcontextlost", () => setTimeout(() => loser.restoreContext(), 500));
            loser.loseContext();
        }""")
        self.wait_for_event("end: ")
        self.problems[:] = [problem for problem in self.problems if "CONTEXT_LOST_WEBGL" not in problem]
        self.wait_for_log("lost", "end: null")
        self.assertEqual(self.picture().getpixel((5, 5)), (0, 255, 0))

    def test_sound_starts_after_the_first_gesture(self):
        self.start("sound", script=AUDIO_SPY)
        self.wait_for_event("the effect has ended")
        self.assertNotIn("audio opened", self.log)
        self.page.mouse.click(50, 50)
        self.wait_for_log("audio opened", "audio heard")

    def test_keys_and_the_mouse(self):
        self.start("events")
        self.wait_for_log("open at (300, 200), scale 1")
        self.page.keyboard.press("Shift+A")
        self.wait_for_log("KeyDown(ShiftLeft)", "KeyDown(A)", "Text('A')", "KeyUp(A)")
        self.page.mouse.move(40, 30)
        self.page.mouse.down()
        self.page.mouse.down(button="right")
        self.page.mouse.up(button="right")
        self.page.mouse.move(500, 30)
        self.page.mouse.up()
        self.wait_for_log("MouseDown(Left, Vector2 [30.0, 20.0])", "MouseDown(Right", "MouseUp(Right", "MouseUp(Left, Vector2 [490.0")
        self.page.mouse.move(40, 30)
        self.page.mouse.wheel(0, -200)
        self.wait_for_log("2.0])")
        self.page.keyboard.down("w")
        self.page.mouse.click(600, 100)
        self.wait_for_log("KeyDown(W)", "KeyUp(W)", "FocusLost")

    def test_touches_are_in_pixels_at_any_ratio(self):
        self.start("events", has_touch=True, device_scale_factor=2)
        self.wait_for_log("open at (600, 400), scale 2")
        self.page.touchscreen.tap(40, 30)
        self.wait_for_log("phase: Began, position: Vector2 [60.0, 40.0]", "phase: Ended")
        self.assertEqual(self.page.locator("canvas").evaluate("canvas => [canvas.clientWidth, canvas.width]"), [300, 600])

    def test_a_styled_canvas_follows_the_page(self):
        self.start("events", canvas='<canvas id="marshlight" style="width: 50vw; height: 25vh; outline: none"></canvas>')
        self.wait_for_log("open at (700, 225)")
        self.page.set_viewport_size({"width": 600, "height": 400})
        self.wait_for_log("Resized(300, 100)")
        self.wait_for_frames(2)
        self.assertEqual(self.picture().getcolors(), [(300 * 100, (0, 0, 255))])

    def test_a_page_with_no_canvas_gets_one_that_the_program_sizes(self):
        self.start("events", canvas="")
        self.wait_for_log("open at (300, 200)")
        self.page.keyboard.press("F4")
        self.wait_for_log("Resized(120, 80)")

    def test_a_grabbed_mouse_reports_motion(self):
        self.start("events")
        self.wait_for_log("open at")
        self.page.mouse.click(100, 100)
        self.page.keyboard.press("F3")
        self.page.wait_for_function("document.pointerLockElement")
        self.page.mouse.move(120, 100)
        self.wait_for_log("MouseMotion")

    def test_an_input_method_composes_chinese(self):
        self.start("events")
        self.wait_for_log("open at")
        self.page.keyboard.press("F2")
        self.page.wait_for_function("document.activeElement.tagName == 'TEXTAREA'")
        session = self.page.context.new_cdp_session(self.page)
        session.send("Input.imeSetComposition", {"text": "nihao", "selectionStart": 5, "selectionEnd": 5})
        session.send("Input.insertText", {"text": "你好"})
        self.page.keyboard.type("x")
        self.wait_until(lambda: "Text('x')" in self.log)
        self.assertEqual([line for line in self.log if line.startswith(("Text", "Commit", "Focus"))], ['Commit("你好")', "Text('x')"])
        self.wait_for_log('Preedit { text: "nihao"')

    def test_text_is_typed_in_full_screen(self):
        self.start("events")
        self.wait_for_log("open at")
        self.page.keyboard.press("F6")
        self.page.wait_for_function("document.fullscreenElement")
        self.page.keyboard.press("F2")
        self.wait_for_frames(3)
        self.page.keyboard.type("x")
        self.wait_for_log("Text('x')")

    def test_the_clipboard_goes_both_ways(self):
        self.start("events", permissions=["clipboard-read", "clipboard-write"])
        self.wait_for_log("open at")
        self.page.evaluate("navigator.clipboard.writeText('from the page')")
        self.page.keyboard.press("Control+v")
        self.wait_for_log("pasted from the page")
        self.page.keyboard.press("Control+c")
        self.wait_until(lambda: self.page.evaluate("navigator.clipboard.readText()") == "from the program")

    def test_dropped_files_can_be_read(self):
        self.start("events")
        self.wait_for_log("open at")
        self.drop({"a.txt": "one", "b.txt": "two"})
        self.wait_for_log('FileDropped("dropped/1/a.txt")', "read one", "read two")

    def test_a_gamepad_is_polled_and_rumbles(self):
        self.start("events", script=FAKE_GAMEPAD)
        self.wait_for_log("GamepadConnected")
        self.page.evaluate("pad.axes = [0, -1, 0, 0]")
        self.wait_for_log("GamepadStick(0, Left, Vector2 [0.0, 1.0])")
        self.page.evaluate("Object.assign(pad.buttons[0], { pressed: true, value: 1 })")
        self.wait_for_log("GamepadDown(0, South)", 'dual-rumble {"duration":200,"strongMagnitude":1,"weakMagnitude":0.5}')
        self.page.evaluate("pad = null")
        self.wait_for_log("GamepadUp(0, South)", "GamepadDisconnected(0)")
