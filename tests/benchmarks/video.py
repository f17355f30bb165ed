"""An hour of video in Chromium: from the end of its upload to a usable screen, frames, memory."""

import random
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import httpx
from playwright.sync_api import sync_playwright

from authoring.practice.workspace import make_practice
from tests.benchmarks._video import hour_long_video
from tests.browser.driver import Tab, app_on

# The moment at which the browser has sent its last byte.
NOTE_THE_END = """() => {
  const send = XMLHttpRequest.prototype.send;
  XMLHttpRequest.prototype.send = function (body) {
    this.upload.addEventListener("load", () => (window.uploaded = performance.now()));
    send.call(this, body);
  };
}"""


def peak_megabytes(root):
    """Of each process that is still running on this workspace: the app and its worker."""
    for pid in subprocess.check_output(["pgrep", "-f", str(root)], text=True).split():
        status = Path("/proc", pid, "status")
        if status.exists():
            yield int(status.read_text().partition("VmHWM:")[2].split()[0]) // 1000


video = hour_long_video()
with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    root = make_practice(Path(folder) / "workspace").root
    with (root / "backtrail.toml").open("a") as settings:
        settings.write('\n[speech]\nmodel = "off"\n')
    with app_on(root) as url:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = Tab(browser.new_page(), url, "benchmark")
        tab.click("New question", exact=False)
        tab.click("A video", exact=False)
        tab.page.evaluate(NOTE_THE_END)
        tab.page.locator("input[type=file]").set_input_files(video)
        player = tab.page.locator("video").element_handle()
        drawn = tab.page.evaluate("performance.now() - window.uploaded") / 1000
        tab.page.wait_for_function("v => v.readyState >= 2", arg=player)
        usable = tab.page.evaluate("performance.now() - window.uploaded") / 1000
        print(f"Drawn {drawn:.1f} s, playable {usable:.1f} s after the upload ended")
        tab.page.get_by_text("Finding scenes").wait_for(state="detached", timeout=120_000)
        tab.page.wait_for_timeout(5000)  # for the strip's own frames
        source, frames, seeks = player.evaluate("v => v.src").partition("#")[0], [], []
        for moment in random.Random(1).sample(range(3600), 30):
            started = time.perf_counter()
            httpx.get(f"{source}/frame?t={moment + 0.9}", trust_env=False).raise_for_status()
            frames.append((time.perf_counter() - started) * 1000)
        for moment in random.Random(2).sample(range(3600), 30):
            seeks.append(
                player.evaluate(
                    """(v, t) => new Promise((done) => {
                      const start = performance.now();
                      v.onseeked = () => done(performance.now() - start);
                      v.currentTime = t;
                    })""",
                    moment + 0.9,
                )
            )
        for name, times in (("a frame from the app", frames), ("a seek in the player", seeks)):
            print(f"{name}: median {statistics.median(times):.0f} ms, most {max(times):.0f} ms")
        print(f"peak memory of each process: {sorted(peak_megabytes(root))} MB")
