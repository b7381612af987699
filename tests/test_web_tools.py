"""Each web tool, called on the driver itself, in real Chromium."""

import json
from contextlib import closing

import pytest

from tests.support.devices import Driven
from tests.support.site import serving
from trailblaze_lsp.catalog.library import Waypoint
from trailblaze_lsp.executor.drivers.registry import Drivers, tool_names
from trailblaze_lsp.executor.drivers.screen_tools import SCREEN_TOOLS
from trailblaze_lsp.executor.drivers.web import driver, locators, tab
from trailblaze_lsp.executor.outcome import FailedError, UnsupportedError

WEB = "playwright-native"
PAGE = """
<h1 id=title data-testid=top title=Hi>Tea shop</h1>
<p hidden>Twice</p><p>Twice</p>
<ul><li>Green</li><li>Black</li><li hidden>White</li></ul>
<input id=name value=Ann> <input id=pin type=password value=dummy-pin>
<select id=size onchange="say(this.value)"><option value=s>Small<option value=l>Large</select>
<button onmouseover="say('over')">Over</button>
<div id=box style="height: 50px; overflow: auto" onscroll="say(this.scrollTop)"><p style="height: 900px">Tall</div>
<div id=card draggable=true>Card</div>
<div id=bin style="height: 80px" ondragover="return false" ondrop="say('drop ' + event.offsetX)">Bin</div>
<p style="margin-top: 3000px">Far down</p>
<script>
  var said; function say(what) { said = String(what) }
  onkeydown = (e) => say(e.key); onresize = () => say(innerWidth); onscroll = () => say('page ' + scrollY)
  onmouseup = (e) => say(`up ${e.x} ${e.y}`)
</script>
"""
SAID = "web_evaluate: {script: said}"
CLICK = "web_click: {ref: button}"
DIALOG = "{web: {ariaRole: dialog}}"
POPUP = "document.body.insertAdjacentHTML('beforeend', '<div role=dialog>Oops</div>')"


@pytest.fixture(scope="module")
def drivers(browser, tmp_path_factory):
    with closing(Drivers(str(tmp_path_factory.mktemp("web") / "scratch"))) as started:
        yield started


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with serving(folder) as origin:
        yield folder, origin


@pytest.fixture
def show(drivers, site, monkeypatch):
    """Opens a page in a new session, whose failures come soon."""
    monkeypatch.setattr(tab, "ASSERTION_SECONDS", 0.4)
    monkeypatch.setattr(locators, "ATTACH_SECONDS", 0.4)
    web, (folder, origin) = Driven(drivers, WEB), site

    def show(html=PAGE):
        if html is not None:
            head = "<!doctype html><meta charset=utf-8><link rel=icon href=data:,>"
            (folder / "page.html").write_text(head + html, encoding="utf-8")
            web(f"web_navigate: {{url: '{origin}/page.html'}}")
        return web

    with closing(web.driver):
        yield show


def on_click(script):
    return f'<h1>Shop</h1><button onclick="{script}">Go</button>'


def test_every_web_tool_has_an_implementation():
    assert tool_names(WEB) == {*driver.TOOLS, *SCREEN_TOOLS}


@pytest.mark.parametrize(
    ("call", "said"),
    [
        ("web_hover: {ref: button}", "over"),
        ("web_selectOption: {ref: combobox, values: [Large]}", "l"),
        ("web_selectOption: {ref: combobox, values: [l]}", "l"),
        ("web_pressKey: {key: Escape}", "Escape"),
        ("web_scroll: {}", "page 500"),
        ("web_scroll: {ref: 'css=#box', amount: 30}", "30"),
        ("web_resize: {width: 500, height: 400}", "500"),
        ("web_drag: {ref: 'css=#card', dropRef: 'css=#bin', dropOffsetX: 7}", "drop 7"),
        ("web_drag: {ref: heading, x: 300, y: 5}", "up 300 5"),
    ],
)
def test_an_action_reaches_the_page(show, call, said):
    assert show()(call, SAID).message == said


def test_checks_pass(show):
    web = show()
    for call, said in {
        "web_verifyTextVisible: {text: A SHOP}": "is visible",
        "web_verifyTextVisible: {text: Far down}": "is visible",
        "web_verifyListVisible: {ref: list, items: [green, White]}": "2 expected items",
        "web_verifyValue: {ref: heading, expected: a shop}": "The text",
        "web_verifyValue: {ref: 'css=#name', expected: Ann}": "The text",
        "web_verifyValue: {ref: combobox, expected: s, type: VALUE}": "The value",
        "web_verifyValue: {ref: heading, expected: Hi, type: ATTRIBUTE, attribute: title}": "`title`",
        "web_requireTextInViewport: {text: Far down}": "in the viewport",
        "web_verifyTextAbsentForDuration: {text: White, durationMs: 50, ref: heading}": "absent",
        "web_waitForUrl: {pattern: '\\Qpage.\\E'}": "/page.html",
        "web_currentUrl: {}": "/page.html",
        "web_snapshot: {screenName: home}": "home",
        "web_requestDetails: {include: [BOUNDS]}": "agent",
    }.items():
        assert said in web(call).message
    assert web(SAID).message.startswith("page ")


def test_checks_fail_with_their_reasons(show):
    web = show()
    for call, message in {
        "web_verifyTextVisible: {text: Twice}": "only the first",
        "web_verifyTextVisible: {text: Coffee}": "not on the page",
        "web_verifyListVisible: {ref: list, items: [Green, Tea]}": "lacks `Tea`",
        "web_verifyListVisible: {ref: list, items: []}": "empty",
        "web_verifyValue: {ref: heading, expected: tea}": "it is `Tea shop`",
        "web_verifyValue: {ref: 'css=#name', expected: An}": "it is `Ann`",
        "web_verifyValue: {ref: 'css=#pin', expected: a, type: VALUE}": "match `a`$",
        "web_verifyValue: {ref: heading, expected: a, type: ATTRIBUTE, attribute: b}": "is none",
        "web_selectOption: {ref: combobox, values: []}": "empty",
        "web_pressKey: {key: Nope}": "Unknown key",
        "web_drag: {ref: heading, dropRef: e2}": "element id",
        "web_requireTextInViewport: {text: Far, timeoutMs: 1}": "no element",
        "web_verifyTextAbsentForDuration: {text: Twice, durationMs: 9000, ref: heading}": "showed",
        "web_waitForUrl: {pattern: cart, timeoutMs: 50}": "it is http",
        "web_waitForUrl: {pattern: '('}": "not a valid regex",
        "web_evaluate: {script: 'nope()'}": "nope is not defined",
        "web_applyCookies: {cookiesJson: '{}'}": "JSON array",
        "web_assertNetworkEvent: {eventName: checkout, timeoutMs: 0}": "1 request",
        "web_assertResponseObserved: {observationId: a}": "no observation",
    }.items():
        with pytest.raises(FailedError, match=message):
            web(call)


def test_a_result_is_printed_as_java_prints_it(show):
    web = show("")
    printed = {
        "null": "",
        "'a'": "a",
        "() => Promise.resolve(true)": "true",
        "[1, 2.5, null, 'a', NaN, -Infinity]": "[1, 2.5, null, a, NaN, -Infinity]",
        "({a: 1, b: {c: []}})": "{a=1, b={c=[]}}",
        "[2147483647, 2147483648, 1.7e12, 1e21, 0.0001]": "[2147483647, 2.147483648E9, 1.7E12, 1.0E21, 1.0E-4]",
    }
    ours = {s: web(f"web_evaluate: {{script: {json.dumps(s)}}}").message for s in printed}
    assert ours == printed


def test_cookies_move_from_one_session_to_another(show, drivers):
    web = show("<script>document.cookie = 'cart=3'</script>")
    state = json.loads(web("web_getStorageState: {}").message)
    state["cookies"].append({"name": "valueless"})
    other = Driven(drivers, WEB)
    with closing(other.driver):
        applied = other(f"web_applyCookies: {json.dumps({'cookiesJson': json.dumps(state)})}")
        other(f"web_navigate: {{url: '{web.driver.page.url}/missing'}}")
        seen = other("web_evaluate: {script: document.cookie}")
    assert (applied.message, seen.message) == ("Applied 1 cookie", "cart=3")


def test_a_request_is_found_by_its_url_or_body(show):
    web = show(on_click("fetch('track?Kind=Tap', {method: 'POST', body: 'Added_To_Cart'})"))
    web(CLICK)
    for name in ("kind=tap", "added_to_cart"):
        assert name in web(f"web_assertNetworkEvent: {{eventName: {name}}}").message


def observe(web, origin, **changes):
    arguments = {"observationId": "a", "origin": origin, "path": "/page.html", "method": "GET"}
    web(f"web_beginResponseObservation: {json.dumps(arguments | changes)}")


@pytest.mark.parametrize(
    ("script", "changes", "outcome"),
    [
        ("fetch('page.html?a')", {}, "answered with 200"),
        ("fetch('gone')", {"path": "/gone", "statusMax": 404}, "answered with 404"),
        ("fetch('gone')", {"path": "/gone", "timeoutMs": 1500}, "only with `404`"),
        ("fetch('page.html', {method: 'HEAD'})", {"timeoutMs": 1500}, "no response"),
        ("fetch('page.html?slow')", {"timeoutMs": 700}, "no response"),
    ],
)
def test_a_response_is_observed(show, site, script, changes, outcome):
    web = show(on_click(script))
    observe(web, site[1], **changes)
    try:
        said = web(CLICK, "web_assertResponseObserved: {observationId: a}").message
    except FailedError as failure:
        said = failure.message
    assert outcome in said


def test_an_observation_is_refused_unless_it_is_new_and_exact(show, site):
    web, origin = show(""), site[1]
    observe(web, origin)
    for changes, reason in [
        ({}, "already begun"),
        ({"origin": f"{origin}/"}, "exactly the page's"),
        ({"path": "/a/../b"}, "literal"),
        ({"statusMin": 300}, "above"),
    ]:
        with pytest.raises(FailedError, match=reason):
            observe(web, **{"origin": origin} | changes)
    web("web_cancelResponseObservation: {observationId: a}")
    observe(web, origin)


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        (f"setTimeout(() => {POPUP}, 1000)", "`Oops` showed"),
        (f"setTimeout(() => {{ {POPUP}; setTimeout(() => document.body.lastChild.remove()) }}, 1000)", "`Oops` showed"),
        ("setTimeout(() => document.querySelector('h1').hidden = true, 1000)", "stay visible"),
        ("setTimeout(() => location.reload(), 1000)", "navigated"),
    ],
)  # fmt: skip
def test_absence_is_watched_over_the_whole_duration(show, script, reason):
    call = "web_verifyTextAbsentForDuration: {text: Oops, durationMs: 2000, ref: heading}"
    with pytest.raises(FailedError, match=reason):
        show(on_click(script))(CLICK, call)


def test_calls_on_an_idle_page_do_not_bring_a_timer_forward(show):
    web = show(on_click(f"setTimeout(() => {POPUP}, 5000)"))
    web(CLICK, *["web_snapshot: {screenName: a}"] * 12)
    assert not web(f"findMatches: {{selector: {DIALOG}}}").structured


def test_the_screen_tools_read_the_page(show):
    web = show()
    heading = "{web: {ariaRole: heading}}"
    (found,), none = web(f"findSelectorMatches: {{selectors: [{heading}, {DIALOG}]}}").structured
    assert (found["matchedText"], found["resourceId"], none) == ("Tea shop", "top", [])
    web(f"rememberTextBySelector: {{nodeSelector: {heading}, variable: a}}")
    assert web.context.memory.visible() == {"a": "Tea shop"}
    required = {"required": [{"selector": {"web": {"ariaRole": "listitem"}}, "minCount": 3}]}
    web.waypoints.update(list=Waypoint("", {"web": required}, True), app=Waypoint("", {}, True))
    for name, reason in ("list", "has 2 of 3"), ("app", "no variant for `web`"):
        with pytest.raises(FailedError, match=reason):
            web(f"assertWaypoint: {{waypoint: {name}, timeoutMs: 1}}")


def test_a_secret_is_filled_and_masked_from_then_on(show):
    web = show()
    said = web("web_fillSecret: {ref: 'css=#name', value: dummy-word}").message
    read = web("web_evaluate: {script: document.querySelector('#name').value}").message
    assert ("dummy" in said, read, web.context.masker.mask(read)) == (
        False,
        "dummy-word",
        "<redacted>",
    )


def test_a_page_that_no_step_opened_is_not_judged(show):
    web = show(None)
    web.context = web.context._replace(midway=True)
    for call in (f"findMatches: {{selector: {DIALOG}}}", "web_verifyTextVisible: {text: a}"):
        with pytest.raises(UnsupportedError, match="navigates first"):
            web(call)
    assert web("web_resize: {width: 3, height: 4}").message and web.driver.size == (3, 4)
