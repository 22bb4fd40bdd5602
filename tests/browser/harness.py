"""Serves the built site from loopback, and opens its pages in headless Chromium."""

import functools
import io
import os
import shutil
import threading
import unittest
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[2]
SITE = Path(os.environ.get("MARSHLIGHT_SITE", ROOT / "target/site"))
# Only so that a broken page fails at last. An unoptimised build on a software renderer is slow.
PATIENCE_MS = int(os.environ.get("MARSHLIGHT_PATIENCE_MS", 300_000))


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class BrowserTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=SITE))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        cls.addClassCleanup(server.server_close)
        cls.addClassCleanup(server.shutdown)
        cls.address = f"http://127.0.0.1:{server.server_port}/"
        playwright = sync_playwright().start()
        cls.addClassCleanup(playwright.stop)
        cls.browser = playwright.chromium.launch(
            executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"),
            args=["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
        )

    def new_page(self, **options):
        """Its console goes to `self.log`. Errors and warnings, among them WebGL's, fail the test unless it takes them."""
        context = self.browser.new_context(base_url=self.address, **{"viewport": {"width": 1400, "height": 900}} | options)
        context.set_default_timeout(PATIENCE_MS)
        self.page = context.new_page()
        self.log, self.problems = [], []
        self.page.on("console", self.note)
        self.page.on("pageerror", lambda error: self.problems.append(str(error)))
        self.addCleanup(lambda: self.assertEqual(self.problems, []))
        self.addCleanup(context.close)
        return self.page

    def note(self, message):
        is_problem = message.type in ("error", "warning") and "GPU stall due to ReadPixels" not in message.text
        (self.problems if is_problem else self.log).append(message.text)

    def wait_until(self, condition):
        for _ in range(PATIENCE_MS // 50):
            if result := condition():
                return result
            self.assertEqual(self.problems, [])
            self.page.wait_for_timeout(50)
        self.fail(f"it never happened; the console has {self.log[-20:]}")

    def wait_for_log(self, *texts):
        """Waits for lines that hold these texts, in this order, and forgets the log up to the last."""
        for text in texts:
            self.wait_until(lambda: any(text in line for line in self.log))
            del self.log[: next(index for index, line in enumerate(self.log) if text in line) + 1]

    def wait_for_frames(self, count):
        for _ in range(count):
            self.page.evaluate("new Promise(requestAnimationFrame)")

    def picture(self):
        """What the page shows where its canvas is."""
        shot = self.page.screenshot(clip=self.page.locator("canvas").bounding_box())
        return Image.open(io.BytesIO(shot)).convert("RGB")

    def drop(self, files):
        """Drops text files on the canvas."""
        script = """files => {
            const dataTransfer = new DataTransfer();
            Object.entries(files).forEach(([name, text]) => dataTransfer.items.add(new File([text], name)));
            document.querySelector("canvas").dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
        }"""
        self.page.evaluate(script, files)
