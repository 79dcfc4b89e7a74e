"""A student's homework, in a real browser."""

import shutil
import threading
import zipfile
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests import browser

NOTE = "</script><b>a</b> & <!-- b"
LIST = (
    f"word\tnote\tpattern\tkey sound\nthink\t{NOTE}\tnormal pause\tθ\nred vs wed\n# Longer\n"
    "internationalisation"
)
VIDEO = "document.getElementById('video')"
IS_AT_REST = "!document.querySelector('#screen.live, .main.on')"
# Whatever is shown, but lies outside the screen or is wider than its own box.
CUT_OFF = """
const parts = "#app button, #app input, #note, .word, #place";
return [...document.querySelectorAll(parts)].filter((node) => {
  if (!node.checkVisibility({ visibilityProperty: true })) return false;
  const box = node.getBoundingClientRect();
  const scrolls = node.closest("#steps, #result, #entries");
  return box.left < -0.5 || box.right > innerWidth + 0.5 || node.scrollWidth > node.clientWidth + 6
    || (!scrolls && (box.top < -0.5 || box.bottom > innerHeight + 0.5));
}).map((node) => node.id || node.textContent);
"""
in_chromium = pytest.mark.skipif(browser.NAME != "chromium", reason="needs Chromium's emulation")


def as_error(item):
    return replace(item, versus=item.versus and replace(item.versus, is_error=True))


@pytest.fixture(scope="module")
def page(driver, export_page, tmp_path_factory):
    out = tmp_path_factory.mktemp("page") / "week 3.html"
    export_page(LIST, out, edit=as_error, view="both", fps=5)
    return out


@pytest.fixture
def student(driver, page):
    student = browser.Student(driver)
    driver.get(page.as_uri())
    student.run("window.faults = []; onerror = (text) => faults.push(text)")
    yield student
    assert not student.run("return window.faults")
    student.run("localStorage.clear()")


def finish_film(student):
    """Play from just before the end, which is quicker than watching it all."""
    student.until(f"!{VIDEO}.paused && {VIDEO}.readyState > 2 || {IS_AT_REST}")
    source = student.run(f"{VIDEO}.currentTime = {VIDEO}.duration - 0.05; return {VIDEO}.src")
    student.until(f"{VIDEO}.src !== '{source}' || {IS_AT_REST}")


def take_quiz(student, key):
    """Give the same answer to each question, and return how many were called right."""
    right = 0
    for _ in range(6):
        student.press(key)
        right += student.text("#verdict") == "Right!"
        student.press(Keys.SPACE)
    return right


def test_keys_move_through_the_lesson_and_its_text_stays_text(student):
    assert student.text("#note") == NOTE and not student.all("#note b")
    assert student.run(f"return {IS_AT_REST}")
    student.press(Keys.SPACE)
    student.until(f"{VIDEO}.currentTime > 0")
    student.until(IS_AT_REST)
    assert len(student.all("#entries .watched")) == 1
    student.press(Keys.RIGHT, Keys.RIGHT)
    assert student.text("#cover") == "Longer"
    student.press(Keys.LEFT)
    student.driver.refresh()
    assert student.text("#place").startswith("2 of 4")
    assert len(student.all("#entries .watched")) == 1


def test_a_tapped_sound_is_held_and_the_rest_shows_the_key_pose(student):
    face = "document.querySelector('.pane:not(.first) canvas').toDataURL()"
    rest = student.run(f"return {face}")
    assert student.text(".sound.marked") == "θ"
    student.tap("[data-sound='1']")
    student.until(f"document.querySelector('#screen.live') && !{VIDEO}.seeking")
    assert student.text(".lit") == "ɪ" and student.text("#badge").startswith("/ɪ/")
    vowel = student.run(f"return {VIDEO}.paused && {VIDEO}.currentTime")
    assert vowel > 0 and student.run(f"return {face}") != rest
    student.press(",")
    student.until(f"{VIDEO}.currentTime < {vowel}")
    assert student.text(".lit") == "θ"


def test_half_of_a_pair_plays_alone_and_the_one_to_copy_is_marked(student):
    student.tap("#next")
    assert [student.text(f".card.{it} .title") for it in ("target", "error")] == [
        "Say this",
        "Not this",
    ]
    student.run(f"window.ended = 0; {VIDEO}.addEventListener('ended', () => window.ended++)")
    student.press("s", "2")
    student.until("document.querySelector('.pane.error.live')")
    assert student.run(f"return {VIDEO}.playbackRate") == 0.5
    finish_film(student)
    student.until(IS_AT_REST)
    assert student.run("return window.ended") == 1


def test_the_drill_gives_the_student_a_turn_and_how_lights_each_step(student):
    student.press("d")
    finish = "document.getElementById('badge').textContent === 'Your turn'"
    student.until(finish)
    student.press("h")
    assert "teeth" in student.text("#steps [aria-current=true]")
    first = student.one("#still").get_attribute("src")
    student.press(".")
    assert student.one("#still").is_displayed()
    assert student.one("#still").get_attribute("src") != first


def test_the_quiz_hides_its_answer_and_gives_a_result_to_hand_in(student, downloads):
    shown = []
    for side in (0, 1):
        student.driver.refresh()
        student.run(f"window.Math.random = () => {0.9 * side}")
        student.press("q")
        parts = ("#text", "#panes", "#badge", "#levels")
        shown.append([student.one(each).get_attribute("outerHTML") for each in parts])
    assert shown[0] == shown[1] and not student.all(".pane")
    student.press("1")
    assert student.text("#verdict") == "It was “wed”." and len(student.all(".pane.first")) == 2
    student.press(Keys.SPACE)
    for _ in range(5):
        student.press("2", Keys.SPACE)
    assert "5 of 6" in student.text("#tallies")
    if browser.NAME != "webkit":  # its driver has no folder for downloads
        student.one("#student").send_keys("Zoë q")
        student.tap("#save-result")
        saved = downloads / "Week 3 - Zoë q.txt"
        WebDriverWait(student.driver, 30, 0.05).until(
            lambda _: saved.exists() and saved.stat().st_size
        )
        assert {"Name: Zoë q", "  red, not wed: 5 of 6"} <= {*saved.read_text("utf-8").splitlines()}


@pytest.mark.skipif(browser.NAME == "webkit", reason="its driver has no test microphone")
def test_a_recording_is_played_after_the_model(student):
    if browser.NAME == "chromium":
        student.emulate("Browser.grantPermissions", permissions=["audioCapture"])
    student.press("r", "r")
    student.until("document.querySelector('#record.on')")
    student.driver.execute_async_script("setTimeout(arguments[0], 1100)")
    student.run("document.querySelector('#record.on')?.click()")
    student.until("document.querySelector('#hear-model.on')")
    student.until(f"document.querySelector('#hear-own.on') && {VIDEO}.currentTime > 0")


@in_chromium
def test_a_refused_microphone_is_explained(student):
    student.emulate("Browser.setPermission", permission={"name": "microphone"}, setting="denied")
    student.tap("#to-record")
    student.tap("#record")
    student.until("document.getElementById('note').textContent.includes('refused the microphone')")
    assert student.one("#choose-file").is_displayed()


def test_a_video_that_cannot_play_is_explained(student, page):
    broken = page.with_name("broken.html")
    broken.write_text(page.read_text("utf-8").replace("mp4;base64,", "mp4;base64,QUJD"), "utf-8")
    student.driver.get(broken.as_uri())
    student.tap("#play")
    student.until("document.getElementById('failure').textContent.includes('cannot play')")


@in_chromium
def test_nothing_is_cut_off_on_a_phone_either_way_up(student):
    for size in ((320, 568), (568, 320)):
        student.hold_phone(*size)
        student.press("w", *[Keys.LEFT] * 3)
        assert min(student.one(".pane").size.values()) > 170
        for key in ("w", Keys.RIGHT, "h", "r", "q", "1", "w", 2 * Keys.RIGHT):
            student.press(key)
            assert student.run(CUT_OFF) == [], (size, key)
        tops = "return [...document.querySelectorAll('.sound')].map((it) => it.offsetTop)"
        assert len(set(student.run(tops))) == 1


@in_chromium
def test_a_finger_scrubs_swipes_and_enlarges(student):
    student.hold_phone(390, 844)
    bar = student.one("#scrub").rect
    middle = bar["y"] + bar["height"] / 2
    student.touch((100, middle), (200, middle), (bar["x"] + 0.9 * bar["width"], middle))
    student.until(f"{VIDEO}.paused && {VIDEO}.currentTime > 0.8 * {VIDEO}.duration")
    student.touch((300, 200), (200, 205), (100, 210))
    student.until("document.querySelectorAll('.pane.first').length === 2")
    # The panes are rebuilt as the layout changes, so each is found and measured in one step.
    width = "document.querySelector('.pane:not([hidden])').getBoundingClientRect().width"
    small = student.run(f"return {width}")
    student.tap("#enlarge")
    student.until(f"{width} > {1.3 * small}")
    student.emulate("Emulation.clearDeviceMetricsOverride")


@in_chromium
def test_every_control_has_a_name_and_the_theme_follows_the_device(student):
    for key in "whrq":
        student.press(key)
        nodes = student.emulate("Accessibility.getFullAXTree")["nodes"]
        controls = [it for it in nodes if it.get("role", {}).get("value") in ("button", "slider")]
        assert len(controls) > 8 and all(it["name"]["value"].strip() for it in controls)
    dark = [{"name": "prefers-color-scheme", "value": "dark"}]
    student.emulate("Emulation.setEmulatedMedia", features=dark)
    student.until("getComputedStyle(document.body).backgroundColor === 'rgb(18, 23, 29)'")
    student.emulate("Emulation.setEmulatedMedia", features=[])


@pytest.fixture
def course(driver, export_page, tmp_path):
    """The address of a course that holds an exported package."""
    export_page("sip vs ship", tmp_path / "a.zip")
    zipfile.ZipFile(tmp_path / "a.zip").extractall(tmp_path)
    shutil.copy(Path(__file__).with_name("lms.html"), tmp_path)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.05,))
        thread.start()
        yield f"http://127.0.0.1:{server.server_port}/lms.html"
        server.shutdown()
        thread.join()


def test_a_course_gets_completion_and_the_best_score_and_resumes(driver, course):
    student = browser.Student(driver)

    def stored(key):
        return student.run("return parent.course.stored[arguments[0]]", f"cmi.core.{key}")

    driver.get(course)
    driver.switch_to.frame(0)
    assert (stored("lesson_status"), stored("score.raw")) == ("incomplete", None)
    student.run("let n = 0; window.Math.random = () => (n++ % 6 ? 0 : 0.9)")
    student.tap("#to-quiz")
    assert take_quiz(student, "1") == 5
    assert (stored("lesson_status"), stored("score.raw")) == ("incomplete", "83")

    driver.switch_to.default_content()
    student.run("window.loaded = false; const frame = document.querySelector('iframe');"
                "frame.onload = () => (window.loaded = true); frame.src += '?again'")  # fmt: skip
    student.until("window.loaded && course.sessions === 1")
    driver.switch_to.frame(0)
    student.tap("#play")
    student.until("parent.course.stored['cmi.core.lesson_status'] === 'completed'")
    student.run("window.Math.random = () => 0")
    student.tap("#to-quiz")
    assert take_quiz(student, "2") == 0 and stored("score.raw") == "83"
    assert "course has this result" in student.text("#handed")
    student.run("parent.course.online = false")
    student.press("w")
    student.tap("#to-result")
    assert "could not be reached" in student.text("#handed")
    assert student.run("return parent.course.faults") == []
