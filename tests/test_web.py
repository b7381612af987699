"""Web calls in real Chromium, on local pages."""

import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pytest

from tests.support.fixture import SHOP, tool, trail
from tests.support.processes import eventually, is_gone
from tests.support.site import serving
from trailblaze_lsp.executor.client import Worker

pytestmark = pytest.mark.usefixtures("browser")

OPEN = "- web_navigate: {url: page.html}\n"
BUTTONS = """
<h2>Save</h2>
<button id=a>Save</button> <button id=b>Save</button> <button id=c data-test-id=third>Save draft</button>
<label>Your name <input id=d></label>
<p id=e>Total: $5.00</p>
<div id=f>Loose words <a href="#">and a link</a></div>
<button id=g aria-label="Cart: 2"></button>
<output></output>
<script>onclick = (e) => document.querySelector("output").textContent = "hit " + e.target.id</script>
"""
IF_POPUP = "- runIf: {condition: {selector: {web: {ariaRole: dialog}}}, then: []}\n"
POPUP = "() => document.body.insertAdjacentHTML('beforeend', '<div role=dialog>Hi</div>')"


def until_400_ms(again):
    """A script that does some work again and again, and then shows the popup."""
    return f"const end = Date.now() + 400; (function f() {{ if (Date.now() > end) ({POPUP})(); else {again} }})()"


def on_page(run, html, calls, **options):
    return run(f"--- page.html\n<meta charset=utf-8>{html}\n", trail(calls), **options)


@pytest.fixture
def site(files):
    with serving(files.root) as origin:
        yield origin


@pytest.mark.parametrize(
    ("where", "element"),
    [
        ("ref: 'css=#b'", "b"),
        ("ref: e3", "b"),
        ("ref: 'button \"Save\" [disabled]'", "a"),
        ("ref: textbox", "d"),
        ("ref: button Save draft", "c"),
        ("ref: Your name", "d"),
        ("ref: 'total: $5'", "e"),
        ("nodeSelector: {web: {dataTestId: third, cssSelector: '#a'}}", "c"),
        ("nodeSelector: {web: {ariaRole: button, ariaNameRegex: Save, nthIndex: 1}}", "b"),
        ("nodeSelector: {web: {ariaRole: button, ariaNameRegex: '(?i)SAVE .*'}}", "c"),
        ("nodeSelector: {web: {ariaRole: button, ariaNameRegex: 'Cart: \\d'}}", "g"),
        ("nodeSelector: {web: {ariaRole: paragraph, ariaNameRegex: 'Total: $5.00'}}", "e"),
        ("nodeSelector: {web: {ariaRole: text, ariaNameRegex: Loose words}}", "f"),
        ("nodeSelector: {web: {ariaRole: button, cssSelector: '#b'}}", "b"),
        ("nodeSelector: {web: {cssSelector: '#c'}}, ref: 'css=#a'", "c"),
        ("nodeSelector: {web: {cssSelector: '#gone'}}, ref: 'css=#a'", "a"),
    ],
)
def test_a_click_lands_on_the_element_that_trailblaze_picks(run, where, element):
    was_hit = f"{{web: {{ariaRole: status, ariaNameRegex: hit {element}}}}}"
    calls = (
        f"{OPEN}- web_click: {{{where}}}\n- runIf: {{condition: {{selector: {was_hit}}}, then: []}}"
    )
    ran = on_page(run, BUTTONS, calls)
    assert "condition=true" in ran.said[-1], ran.said


def test_typing_replaces_or_appends(run):
    html = "<input value=old oninput='o.textContent = this.value'><h1 id=o></h1>"
    calls = """
- web_type: {ref: textbox, text: Zoë}
- web_type: {ref: textbox, text: "007", clearFirst: false}
- web_verifyElementVisible: {nodeSelector: {web: {ariaRole: heading, ariaNameRegex: Zoë007}}}"""
    assert on_page(run, html, OPEN + calls).status == "passed"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("web_verifyElementVisible: {ref: 'css=#hidden'}", "not visible"),
        ("web_verifyElementVisible: {ref: Shown}", "no element matches `Shown`"),
        ("web_type: {ref: heading, text: a}", "not an <input>"),
        ("web_click: {ref: 'css=##'}", "web_click failed on `css=##`"),
        ("web_click: {nodeSelector: {index: 2}}", "give a `ref`"),
        ("web_navigate: {url: example.com}", "no scheme"),
        ("web_navigate: {action: FORWARD}", "no page to go forward to"),
    ],
)
def test_a_call_fails_with_its_reason(run, call, message):
    ran = on_page(run, "<h1>Shown</h1><p id=hidden hidden>Hi</p>", f"{OPEN}- {call}")
    assert (ran.status, ran.report.position) == ("failed", (7, 11))
    assert message in ran.report.message


@pytest.mark.parametrize(
    ("on_click", "seen"),
    [
        (f"setTimeout({POPUP}, 400)", True),
        (f"setTimeout({POPUP}, 790)", False),
        (f"setTimeout(() => setTimeout({POPUP}, 200), 200)", True),
        (f"let n = 0; setInterval(() => ++n == 3 && ({POPUP})(), 130)", True),
        (until_400_ms("requestAnimationFrame(f)"), True),
        (f"fetch('slow').then({POPUP})", True),
        (f"scheduler.postTask({POPUP}, {{delay: 400}})", True),
        (f"AbortSignal.timeout(400).onabort = {POPUP}", True),
        ("crypto.subtle.importKey('raw', new Uint8Array(8), 'PBKDF2', false, ['deriveBits']).then((key) => {" + until_400_ms("crypto.subtle.deriveBits({name: 'PBKDF2', hash: 'SHA-256', salt: new Uint8Array(8), iterations: 2e4}, key, 256).then(f)") + "})", True),
        (until_400_ms("indexedDB.open('a' + Date.now()).onsuccess = f"), True),
        ("const r = indexedDB.open('a'); r.onupgradeneeded = () => r.result.createObjectStore('s'); r.onsuccess = () => {" + until_400_ms("r.result.transaction('s').objectStore('s').get(1).onsuccess = f") + "}", True),
        (until_400_ms("{ const c = new MessageChannel(); c.port1.onmessage = f; c.port2.postMessage(1) }"), True),
        (until_400_ms("(onmessage = f, postMessage(1))"), True),
        (until_400_ms("new Blob(['a']).text().then(f)"), True),
        (until_400_ms("Object.assign(new FileReader(), {onload: f}).readAsText(new Blob(['a']))"), True),
        (until_400_ms("caches.has('a').then(f)"), True),
        (until_400_ms("navigator.locks.request('a', () => {}).then(f)"), True),
        (f"new Worker(window.URL.createObjectURL(new Blob(['setTimeout(() => postMessage(1), 300)']))).onmessage = {POPUP}", True),
        (f"fetch('page.html'); setTimeout({POPUP}, 850)", True),
        (f"setTimeout(() => document.body.append(1), 400); setTimeout({POPUP}, 620)", True),
        ("location = 'popup.html?slow'", True),
        ("window.open('popup.html')", True),
        ("document.links[0].click()", True),
        (f"setTimeout({POPUP}, 30000)", False),
    ],
)  # fmt: skip
def test_run_if_sees_what_trailblaze_would_have_waited_for(run, files, site, on_click, seen):
    files.write("popup.html", f"<body><script>setTimeout({POPUP}, 100)</script>")
    calls = f"- web_navigate: {{url: '{site}/page.html'}}\n- web_click: {{ref: button}}\n{IF_POPUP}"
    ran = on_page(
        run, f'<button onclick="{on_click}">Go</button><a href=popup.html target=_blank></a>', calls
    )
    assert f"condition={str(seen).lower()}" in ran.said[-1], ran.said


def test_history_goes_back_and_an_error_status_passes(run, site):
    calls = f"""
- web_navigate: {{url: '{site}/page.html'}}
- web_navigate: {{url: '{site}/missing.html'}}
- web_navigate: {{action: back}}"""
    assert on_page(run, "", calls).said[-1] == f"Navigated to {site}/page.html"


def test_steps_share_a_page_and_a_dead_browser_is_replaced(run, files):
    files.write("page.html", "<h1>Here</h1>")
    look = "  - verify: Look\n    recording: {web: [web_verifyElementVisible: {ref: heading}]}\n"
    before = set(psutil.Process().children())
    with closing(Worker()) as worker:
        assert "no page open" in run(trail(OPEN) + look, step=2, using=worker).report.message
        assert [run(step=step, using=worker).status for step in (1, 2)] == ["passed", "passed"]
        (process,) = set(psutil.Process().children()) - before
        (playwright,) = process.children()
        for chromium in playwright.children():
            chromium.kill()
        assert run(step=2, using=worker).status != "passed"
        assert [run(step=step, using=worker).status for step in (1, 2)] == ["passed", "passed"]
        started = process.children(recursive=True)
    assert eventually(lambda: all(is_gone(child.pid) for child in started))


def test_a_missing_browser_is_unsupported(run, monkeypatch):
    monkeypatch.setenv("TRAILBLAZE_LSP_BROWSER", "no-such-browser")
    with closing(Worker()) as worker:
        ran = on_page(run, "", OPEN, using=worker)
    assert (ran.status, "no-such-browser" in ran.report.message) == ("unsupported", True)


def test_a_window_is_cut_short_unless_the_settings_say_otherwise(run, files):
    html = f'<button onclick="setTimeout({POPUP}, 1900)">Go</button>'
    looks = "- web_verifyElementVisible: {ref: button}\n" * 3
    ran = on_page(run, html, f"{OPEN}- web_click: {{ref: button}}\n{looks}{IF_POPUP}")
    assert min(call.timing.wait for call in ran.calls[1:5]) < 400
    files.write("trailblaze-lsp.yaml", "sessions: {full_web_waits: true}")
    ran = run()
    assert min(call.timing.wait for call in ran.calls[:5]) >= 490
    assert "condition=true" in ran.said[-1]


def test_a_script_reads_the_screen_only_once_it_is_quiet(run):
    script = f"setTimeout({POPUP}, 200); document.body.append(1)"
    body = f"""
        await ctx.tools.web_evaluate({{ script: `{script}` }});
        return (await ctx.tools.findMatches({{ selector: {{ web: {{ ariaRole: "dialog" }} }} }})).length;
    """
    assert (
        run(SHOP, "--- page.html\n<p>Hi\n", tool("go", body), trail(f"{OPEN}- go:")).said[-1] == "1"
    )


@pytest.mark.parametrize(
    "script",
    [
        f"onunhandledrejection = {POPUP}; createImageBitmap(new Blob())",
        f"document.createElement('canvas').toBlob((blob) => blob.size && ({POPUP})())",
    ],
)
def test_a_watched_page_still_gets_its_rejections_and_results(run, script):
    calls = f"{OPEN}- web_click: {{ref: button}}\n- web_verifyElementVisible: {{ref: dialog}}"
    assert on_page(run, f'<button onclick="{script}">Go</button>', calls).status == "passed"


def test_a_killed_worker_leaves_no_folder(run, monkeypatch):
    before = set(psutil.Process().children())
    # Chromium needs a short path for its socket.
    with TemporaryDirectory() as folder:
        monkeypatch.setenv("TMPDIR", folder)
        with closing(Worker()) as worker:
            assert on_page(run, "", OPEN, using=worker).status == "passed"
            (scratch,) = Path(folder).glob("tb-*")
            (process,) = set(psutil.Process().children()) - before
            process.kill()
        assert eventually(lambda: not any(Path(folder).iterdir())), scratch


@pytest.mark.parametrize("condition", ["selector: {web: {}}", "tool: {web_click: {ref: link}}"])
def test_a_condition_does_not_judge_a_page_that_no_step_opened(run, condition):
    later = (
        f"  - step: If\n    recording: {{web: [runIf: {{condition: {{{condition}}}, then: []}}]}}\n"
    )
    ran = run(trail(OPEN) + later, step=2)
    assert (ran.status, "navigates first" in ran.report.message) == ("unsupported", True)


def test_a_stuck_page_does_not_hold_up_the_run(run):
    html = "<button onclick='setTimeout(() => { for (;;); }, 400)'>Go</button>"
    with closing(Worker()) as worker:
        ran = on_page(run, html, f"{OPEN}- web_click: {{ref: button}}\n{IF_POPUP}", using=worker)
    assert (ran.status, "froze" in ran.report.message) == ("unsupported", True)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_a_headed_browser_needs_a_display(run, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    with closing(Worker()) as worker:
        ran = on_page(run, "", OPEN, using=worker, headed=True)
    assert (ran.status, "no display" in ran.report.message) == ("unsupported", True)


def test_a_step_run_twice_keeps_its_page_and_shows_its_waiting_apart(run, files):
    files.write("page.html", "<button onclick='setTimeout(() => this.append(1), 400)'>Go</button>")
    calls = "[web_click: {ref: button}, web_evaluate: {script: document.body.innerText}]"
    run(trail(OPEN) + f"  - step: Click\n    recording: {{web: {calls}}}\n", step=1)
    first, second = run(step=2), run(step=2)
    assert (first.said[-1], second.said[-1]) == ("Go1", "Go11")
    timing = second.calls[0].timing
    assert (timing.setup, timing.wait > 0, timing.wait + timing.action >= 400) == (0, True, True)
