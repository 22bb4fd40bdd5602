"""The gallery: each tutorial against its stored picture, real keys, and a dropped model."""

import re

from harness import ROOT, SITE, BrowserTest
from PIL import Image, ImageChops

# The share of the pixels that may be off by more than LEVELS. The stored pictures are Mesa's, and these are SwiftShader's.
LEVELS = 24
SHARE = 0.005
# Fine textures that are drawn small, where two rasterisers differ most.
WIDER_SHARES = {"terrain": 0.01, "tile-map": 0.02}

# The engine chooses its techniques by the renderer's name.
AS_A_GPU = """
    const getParameter = WebGL2RenderingContext.prototype.getParameter;
    WebGL2RenderingContext.prototype.getParameter = function (name) {
        return name === 0x9246 ? "A GPU" : getParameter.call(this, name);
    };
"""

LIST = (ROOT / "demos/tutorials/list.rs").read_text()
TIMES_MS = {name.replace("_", "-"): time for name, time in re.findall(r"(\w+) \{ screenshot_ms: (\d+)", LIST)}
TIMES_MS["game"] = 1500


def share_that_differs(first, second):
    channels = ImageChops.difference(first, second).split()
    largest = ImageChops.lighter(ImageChops.lighter(channels[0], channels[1]), channels[2])
    return sum(largest.histogram()[LEVELS + 1 :]) / (first.width * first.height)


class Gallery(BrowserTest):
    def open(self, address, width=400, height=320, as_a_gpu=False):
        self.new_page()
        if as_a_gpu:
            self.page.add_init_script(AS_A_GPU)
        # The canvas is put on whole pixels, at the size of the desktop's tests.
        place = f"position: fixed !important; left: 0; top: 0; width: {width}px !important; height: {height}px !important"
        style = (SITE / "gallery.css").read_text() + f"canvas {{ {place}; z-index: 1 }} .stage {{ z-index: 1 }}"
        self.page.route("**/gallery.css", lambda route: route.fulfill(body=style, content_type="text/css"))
        self.page.goto(address)
        self.page.wait_for_selector("body[data-state]")

    def assert_draws_its_picture(self, name, as_a_gpu):
        size = (800, 640) if name == "gui" else (400, 320)
        self.open(f"{name}.html?time={TIMES_MS[name]}&frames=1", *size, as_a_gpu)
        self.page.wait_for_selector("body[data-state=ended], body[data-state=failed]")
        self.page.locator("#status").evaluate("status => status.hidden = true")
        self.assertEqual(self.problems, [])
        actual = self.picture().resize((200, 160), Image.Resampling.BILINEAR)
        share = share_that_differs(actual, Image.open(ROOT / f"tests/pictures/{name}.png").convert("RGB"))
        print(f"{share:.2%} of the pixels differ ... ", end="", flush=True)
        allowed = WIDER_SHARES.get(name, SHARE)
        if share > allowed:
            actual.save(ROOT / f"tests/pictures/{name}.browser.actual.png")
        self.assertLessEqual(share, allowed)

    def test_the_index_leads_to_each_tutorial_and_its_source(self):
        self.new_page().goto("index.html")
        self.assertEqual(self.page.locator(".cards strong").all_inner_texts(), list(TIMES_MS))
        self.page.route("**/*.wasm", lambda route: None)
        self.page.click(".cards a[href='roll.html']", no_wait_after=True)
        self.assertEqual(self.page.locator("code").text_content(), (ROOT / "demos/tutorials/roll.rs").read_text())
        self.assertTrue(self.page.locator("progress").is_visible())

    def test_the_progress_bar_fills_and_goes(self):
        self.open("hello.html?frames=1&from=a-shared-link")
        self.assertEqual(self.page.locator("progress").evaluate("bar => [bar.position, bar.hidden]"), [1, True])
        self.page.wait_for_selector("body[data-state=ended]")

    def globe_position(self):
        """The middle of the blue of Roll's seas."""
        picture = self.picture()
        points = ((x, y) for x in range(0, picture.width, 2) for y in range(0, picture.height, 2))
        sea = [point for point in points if (pixel := picture.getpixel(point))[2] > 2 * pixel[0] + 60]
        return [sum(axis) / len(sea) for axis in zip(*sea)] if len(sea) > 50 else None

    def test_real_keys_move_the_globe(self):
        self.open("roll.html")
        x, y = self.wait_until(self.globe_position)
        self.assertTrue(160 < x < 240 and 120 < y < 200, (x, y))

        def press(key, has_arrived):
            self.page.keyboard.press(key, delay=500)
            return (position := self.globe_position()) and has_arrived(*position)

        # Further than the crate can shift the middle by hiding a part of it.
        self.wait_until(lambda: press("w", lambda x, y: y < 100))
        self.wait_until(lambda: press("d", lambda x, y: x > 270))

    def test_the_viewer_shows_a_dropped_model(self):
        self.open("viewer.html", 800, 640)
        self.wait_for_frames(5)
        red_pixels = lambda: sum(n for n, (r, g, b) in self.picture().getcolors(1 << 20) if r > 2 * max(g, b) + 60)
        self.assertLess(red_pixels(), 5000)
        files = {
            "quad.mtl": "newmtl red\nKd 1 0 0\n",
            "quad.obj": "mtllib quad.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\nf 4 3 2 1\n",
        }
        self.drop(files)
        self.wait_until(lambda: red_pixels() > 20_000)

        self.drop({"broken.gltf": "{", "quad.mtl": ""})
        self.page.wait_for_selector("#status:has-text('broken.gltf')")
        self.assertIn("the last file stays", self.problems.pop())


def add_picture_test(name, as_a_gpu):
    method = f"test_picture_of_{name.replace('-', '_')}{'_as_a_gpu' if as_a_gpu else ''}"
    setattr(Gallery, method, lambda self: self.assert_draws_its_picture(name, as_a_gpu))


# In a window on a software renderer these two draw less than their stored pictures have.
for tutorial in TIMES_MS:
    add_picture_test(tutorial, as_a_gpu=tutorial in ["game", "many-lights"])
# These have instancing, skinning and particles, which a GPU gets in another way.
for tutorial in ["characters", "effects", "model", "sprites", "swarm"]:
    add_picture_test(tutorial, as_a_gpu=True)
