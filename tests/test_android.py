"""The Android driver, against a fake `adb`."""

import os
import re
from contextlib import closing

import pytest

from tests.support.devices import Driven
from tests.support.fake_phone import APP
from tests.support.fixture import SHOP, tool, trail
from tests.support.processes import cli
from trailblaze_lsp.catalog import framework
from trailblaze_lsp.catalog.library import Waypoint
from trailblaze_lsp.executor.client import Worker
from trailblaze_lsp.executor.drivers.android import apps, elements, swipes
from trailblaze_lsp.executor.drivers.registry import Drivers, tool_names
from trailblaze_lsp.executor.messages import YES, TrailRequest
from trailblaze_lsp.executor.outcome import FailedError, UnsupportedError

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the fake adb is a shell script")

ACCESSIBILITY, INSTRUMENTATION = (
    "android-ondevice-accessibility",
    "android-ondevice-instrumentation",
)
TWO = {"emulator-5554": "device", "R58M": "device"}


def where(fields):
    return f"{{androidAccessibility: {{{fields}}}}}"


def on(fields, more=""):
    return f"{{nodeSelector: {where(fields)}, {more}}}"


NAME, CARD = "resourceIdRegex: .*/name", "resourceIdRegex: .*/card"


@pytest.fixture
def adb(adb, monkeypatch):
    """The shared one, with no waiting."""
    monkeypatch.setattr(elements, "ELEMENT_SECONDS", 0)
    monkeypatch.setattr(swipes, "SCROLL_SECONDS", 0)
    monkeypatch.setattr(apps, "FOREGROUND_SECONDS", 0)
    return adb


def connect(key=ACCESSIBILITY, **request):
    return Driven(Drivers(""), key, app_ids=("com.example.beta", APP), **request)


@pytest.fixture
def phone(adb):
    return connect()


def events(adb, serial="emulator-5554"):
    return [" ".join(event) for event in adb.state(serial)["events"]]


def test_every_tool_is_one_of_the_frameworks():
    assert "launchApp" in tool_names(ACCESSIBILITY) <= framework.tools().keys()
    assert not tool_names("android-test") and not tool_names("ios-host")


@pytest.mark.parametrize(
    ("call", "sent"),
    [
        (f"tapOnElementBySelector: {on('textRegex: Help')}", ["input tap 500 700"]),
        (f"tapOnElementBySelector: {on(CARD, 'longPress: true')}", ["input swipe 500 900 500 900 500"]),
        ("tapOnElementBySelector: " + on(r"resourceIdRegex: '{{target.appId}}:id/help'"), ["input tap 500 700"]),
        ("tapOnElementWithText: {text: '$1,204'}", ["input tap 500 100"]),
        ("tapOnElementWithAccessibilityText: {accessibilityText: Your.*, index: '1'}", ["input tap 500 500"]),
        ("longPressOnElementWithText: {text: Help, enabled: true}", ["input swipe 500 700 500 700 500"]),
        ("tapOnPoint: {x: 3, y: 4}", ["input tap 3 4"]),
        ("tapOnPercent: {x: 50, y: 2.5}", ["input tap 500 50"]),
        ("swipe: {}", ["input swipe 500 1000 500 1800 400"]),
        ("swipe: {direction: LEFT}", ["input swipe 900 1000 100 1000 400"]),
        ("pressKey: {keyCode: ENTER}", ["input keyevent 66"]),
        ("pressBack: {}", ["input keyevent 4"]),
        ("hideKeyboard: {}", []),
        ("wait: {timeToWaitInSeconds: 60}", []),
        (f"android_forceStop: {{appId: {APP}}}", [f"am force-stop {APP}"]),
        (f"mobile_clearAppData: {{appId: {APP}}}", [f"pm clear {APP}"]),
        ("openUrl: {url: 'shop://a?b=1&c=$d'}", ["am start -a android.intent.action.VIEW -c android.intent.category.BROWSABLE -d shop://a?b=1&c=$d"]),
        (f"android_adbShell: {{command: [ls, '*'], runAs: {APP}}}", [f"run-as {APP} ls *"]),
    ],
)  # fmt: skip
def test_a_call_sends_its_input(adb, phone, call, sent):
    phone(call)
    assert events(adb) == sent


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (f"assertVisibleBySelector: {on('hintTextRegex: Your pin, isPassword: true')}", "is visible"),
        (f"assertVisibleBySelector: {on(CARD, 'expectedText: Tea & cake')}", "shows `Tea & cake`"),
        (f"assertVisibleBySelector: {on(CARD, 'expectedText: Tea, textMatchMode: PREFIX')}", "shows"),
        (f"assertVisibleBySelector: {on(CARD, 'expectedText: T.*e, textMatchMode: REGEX')}", "shows"),
        ("assertVisibleWithResourceId: {resourceId: .*/help, accessibilityText: Help}", "is visible"),
        ("assertNotVisibleWithText: {text: Sign}", "is not visible"),
        ("assertNotVisibleWithText: {text: '(['}", "is not visible"),
        (f"assertMatchCount: {on('classNameRegex: .*EditText', 'exact: 2')}", "2 elements"),
        (f"rememberNumberBySelector: {on('textRegex: Total.*', 'variable: a')}", "= 1204.50"),
        (f"rememberTextBySelector: {on(NAME, 'variable: a')}", "= Your name"),
    ],
)  # fmt: skip
def test_a_check_passes(phone, call, said):
    assert said in phone(call).message


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (f"tapOnElementBySelector: {on('textRegex: sign in')}", "no element matches"),
        (f"assertVisibleBySelector: {on(CARD, 'expectedText: Tea')}", "shows `Tea & cake`, not `Tea`"),
        ("assertVisibleWithText: {text: Sign}", "no element matches"),
        (f"assertNotVisibleBySelector: {on(CARD)}", "still visible"),
        ("assertNotVisibleWithText: {text: 'TOTAL: $1,204.50'}", "still visible"),
        (f"assertMatchCount: {on('classNameRegex: .*EditText', 'max: 1')}", "more than 1"),
        (f"rememberTextBySelector: {on('textRegex: Your.*', 'variable: a')}", "matches 2"),
        (f"rememberNumberBySelector: {on('textRegex: Help', 'variable: a')}", "number"),
        ("scrollUntilTextIsVisible: {text: Nowhere}", "did not show in 2 swipes"),
        ("launchApp: {appId: com.example.other}", "not installed"),
        ("android_forceStop: {appId: --user}", "not an Android package name"),
        ("openUrl: {url: 'other://a'}", "unable to resolve"),
        ("android_adbShell: {command: [sh, -c, 'echo no >&2; exit 3']}", "exited with 3.*\nno"),
        ("android_adbShell: {command: [A=b, echo]}", "exited with 127"),
    ],
)  # fmt: skip
def test_a_call_fails_with_its_reason(phone, call, message):
    with pytest.raises(FailedError, match=message):
        phone(call)


@pytest.mark.parametrize(
    ("call", "state", "reason"),
    [
        (f"assertNotVisibleBySelector: {on('uniqueId: a')}", {}, "`uniqueId`"),
        (f"findMatches: {{selector: {{below: {where('isHeading: true')}}}}}", {}, "`isHeading`"),
        (f"waitUntilNotVisible: {on('hintTextRegex: a')}", {"has_hints": False}, "`hintTextRegex`"),
        ("assertNotVisibleBySelector: {nodeSelector: {androidView: {}}}", {}, "`androidView`"),
        ("assertNotVisibleBySelector: {nodeSelector: {androidMaestro: {}}}", {}, "instrumentation"),
        ("assertNotVisibleWithText: {text: a}", {"failing_dumps": 3}, "could not get idle state"),
        ("tapOnPoint: {x: 1, y: 1, doubleTap: true}", {}, "twice"),
        (f"inputText: {{text: Zoë, selector: {where(NAME)}}}", {}, "nothing was typed"),
        ('inputText: {text: "a\\nb"}', {}, "nothing was typed"),
    ],
)
def test_what_cannot_be_judged_or_done_is_unsupported(adb, phone, call, state, reason):
    adb.set(**state)
    with pytest.raises(UnsupportedError, match=reason):
        phone(call)
    assert events(adb) == []


@pytest.mark.parametrize("text", ["it's $5 & up", '100%s "a" `b` \\ ; * ~ #', "50% off  -n"])
def test_text_is_typed_exactly(adb, phone, text):
    adb.set(focus="name", keyboard=True)
    phone.driver.run("inputText", {"text": text}, phone.context)
    assert (adb.state()["fields"]["name"], adb.state()["keyboard"]) == (text, False)


@pytest.mark.parametrize(
    ("call", "field", "left"),
    [
        ("clearText: {}", "name", ""),
        ("clearText: {}", "pin", ""),
        ("eraseText: {charactersToErase: 2}", "name", "abc"),
        ("eraseText: {}", "name", ""),
        (f"inputText: {{text: z, selector: {where(NAME)}, clearFirst: true}}", "name", "z"),
    ],
)
def test_text_is_erased_wherever_the_caret_is(adb, phone, call, field, left):
    adb.set(focus=field, caret=1, fields={"name": "abcde", "pin": "abcde"})
    phone(call)
    assert adb.state()["fields"][field] == left


def test_random_text_is_remembered_and_the_keyboard_is_hidden_before_a_tap(adb, phone):
    adb.set(focus="name", keyboard=True)
    phone("inputTextRandom: {variable: id, digitCount: 3, suffix: '!', hideKeyboardAfter: false}")
    typed = adb.state()["fields"]["name"]
    assert re.fullmatch(r"TBZ-\d{3}!", typed) and phone.context.memory.visible() == {"id": typed}
    assert adb.state()["keyboard"]
    phone(f"tapOnElementBySelector: {on('textRegex: Sign in')}")
    assert adb.state()["screen"] == "list"


@pytest.mark.parametrize(
    ("arguments", "scrolled"),
    [
        ("text: row 12, centerElement: false", 800),
        ("text: row 12", 1600),
        ("textRegex: Row 29, id: row", 4000),
        ("text: Row 10, scrollStartPosition: TOP, centerElement: false", 500),
    ],
)
def test_a_list_scrolls_until_the_text_shows(adb, phone, arguments, scrolled):
    adb.set(screen="list")
    phone(f"scrollUntilTextIsVisible: {{{arguments}}}")
    assert adb.state()["scrolled"] == scrolled


def test_waits_outlast_a_spinner_and_a_failed_dump(adb, phone):
    adb.set(loading_dumps=3, failing_dumps=1)
    gone = "waitUntilNotVisible: " + on("textRegex: Loading", "timeoutMs: %d")
    assert [phone(gone % ms).structured for ms in (0, 60_000)] == [False, True]
    assert phone.driver.waited > 0


def test_a_query_describes_its_matches(phone):
    selectors = f"[{where('textRegex: Help')}, {where(CARD)}, {{iosAxe: {{}}}}]"
    found = {
        "indexPath": [3],
        "bounds": {"left": 0, "top": 600, "right": 1000, "bottom": 800},
        "matchedText": "Help",
        "accessibilityId": "Help",
        "resourceId": f"{APP}:id/help",
    }
    assert phone(f"findSelectorMatches: {{selectors: {selectors}}}").structured == [[found], [], []]


def test_the_instrumentation_driver_matches_as_maestro(adb):
    phone = connect(INSTRUMENTATION)
    phone(
        "tapOnElementBySelector: {nodeSelector: {androidMaestro: {accessibilityTextRegex: HELP}}}"
    )
    phone("swipe: {direction: UP, swipeOnElementText: sign in}")
    assert events(adb) == ["input tap 500 700", "input swipe 500 1700 500 200 400"]


def test_a_waypoint_takes_each_list_from_the_closest_variant(adb, phone):
    def entry(fields, **more):
        return {"selector": {"androidAccessibility": fields}} | more

    values = {
        "android": {"required": [entry({"textRegex": "Never"})], "forbidden": [entry({"textRegex": "Loading"})]},
        "android-phone": {"required": [entry({"resourceIdRegex": "{{target.appId}}:id/(name|pin)"}, minCount=2, description="A field")]},
    }  # fmt: skip
    phone.waypoints["form"] = Waypoint("", values, True)
    phone.context = phone.context._replace(classifier="android-phone")
    assert phone("assertWaypoint: {waypoint: form}").message == "The screen is `form`"
    for state, message in (
        ({"loading_dumps": 9}, "forbidden"),
        ({"screen": "list"}, "A field is missing"),
    ):
        adb.set(**state)
        with pytest.raises(FailedError, match=message):
            phone("assertWaypoint: {waypoint: form, timeoutMs: 1}")
    with pytest.raises(UnsupportedError, match="did you mean `form`"):
        phone("assertWaypoint: {waypoint: forms}")


@pytest.mark.parametrize(
    ("mode", "commands"),
    [("REINSTALL", ["force-stop", "clear", "start"]), ("FORCE_RESTART", ["force-stop", "start"]), ("RESUME", ["start"])],
)  # fmt: skip
def test_a_launch_resets_as_much_as_its_mode_says(adb, phone, mode, commands):
    phone(f"launchApp: {{appId: {APP}, launchMode: {mode}}}")
    assert [event.split()[1] for event in events(adb)] == commands


def test_an_opened_app_must_come_to_the_front(adb, phone):
    adb.set(screen="home")
    phone(f"openApp: {{appId: {APP}}}")
    adb.set(covered=True)
    with pytest.raises(FailedError, match="something else is in front"):
        phone(f"openApp: {{appId: {APP}}}")


def test_a_permission_that_the_app_lacks_is_only_logged(phone):
    granted = phone(
        f"android_grantPermissions: {{appId: {APP}, permissions: [a.NOPE, android.permission.CAMERA]}}"
    )
    assert ("1 permission" in granted.message, "a.NOPE" in phone.logged[0]) == (True, True)


def test_the_device_describes_itself(adb, phone):
    adb.set(rotation=1)
    driver = phone.driver
    assert (driver.instance_id, driver.size, driver.app_id) == ("emulator-5554", (2000, 1000), APP)
    assert phone("mobile_listInstalledApps: {}").structured == {
        "appIds": ["com.android.launcher", APP]
    }


def test_a_shell_command_keeps_its_arguments_and_hides_its_secrets(phone):
    call = "android_adbShell: {command: [printf, '%s|', 'a  b', \"it's\", $HOME, dummy-pin], secrets: [dummy-pin]}"
    assert phone(call).message == "a  b|it's|$HOME|<redacted>|"


def test_a_secret_read_from_the_screen_stays_secret(adb, phone):
    phone.context.masker.add("dummy-pin")
    adb.set(fields={"name": "Is it dummy-pin?", "pin": ""})
    phone(f"rememberTextBySelector: {on(NAME, 'variable: copy')}")
    assert phone.context.memory.secrets() == {"copy": "Is it dummy-pin?"}


@pytest.mark.parametrize(
    "choice", [{"instance_id": "R58M"}, {"choose": lambda _, serials: serials[1]}]
)
def test_every_command_goes_to_the_chosen_device_even_once_it_is_lost(adb, choice):
    adb.attach(TWO)
    phone = connect(**choice)
    phone("tapOnPoint: {x: 1, y: 2}")
    assert phone.driver.is_alive
    adb.attach({"emulator-5554": "device"})
    assert not phone.driver.is_alive
    with pytest.raises(UnsupportedError, match="lost the device `R58M`"):
        phone("assertNotVisibleWithText: {text: a}")
    assert (adb.serials_used, events(adb, "R58M")) == ({"R58M"}, ["input tap 1 2"])


@pytest.mark.parametrize(
    ("devices", "serial", "reason"),
    [
        ({}, None, "lists no device"),
        (TWO, None, "choose one"),
        (TWO | {"R58M": "offline"}, None, "choose one"),
        (TWO | {"R58M": "unauthorized"}, "R58M", "is unauthorized"),
        ({"emulator-5554": "device"}, "R58M", "no device `R58M`, only `emulator-5554`"),
    ],
)
def test_no_device_is_guessed(adb, devices, serial, reason):
    adb.attach(devices)
    with pytest.raises(UnsupportedError, match=reason):
        connect(instance_id=serial)
    assert not adb.serials_used


def test_adb_is_found_in_the_sdk_or_its_absence_explained(adb, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("ANDROID_HOME", str(tmp_path))
    with pytest.raises(UnsupportedError, match="apt install adb"):
        connect()
    (tmp_path / "platform-tools").symlink_to(adb.folder / "bin")
    monkeypatch.setenv("ANDROID_SERIAL", "R58M")
    adb.attach(TWO)
    assert connect().driver.instance_id == "R58M"


@pytest.mark.parametrize(
    "call",
    [f"launchApp: {{appId: {APP}}}", f"mobile_clearAppData: {{appId: {APP}}}", f"android_adbShell: {{command: [pm, clear, {APP}]}}"],
)  # fmt: skip
def test_a_physical_device_is_cleared_only_after_one_yes(adb, call):
    adb.attach(TWO)
    answers = [True, False]
    phone = connect(instance_id="R58M", confirm=lambda _: answers.pop())
    with pytest.raises(UnsupportedError, match="not agreed"):
        phone(call)
    assert events(adb, "R58M") == []
    phone(call, call)
    assert events(adb, "R58M").count(f"pm clear {APP}") == 2


SIGN_IN = f"""
- launchApp: {{appId: {APP}}}
- inputText: {{text: "{{{{pin}}}}", selector: {where("hintTextRegex: Your pin")}}}
- runIf:
    condition: {{selector: {where("textRegex: Sign in")}}}
    then: [tapOnElementBySelector: {on("resourceIdRegex: '{{target.appId}}:id/submit'")}]
- shop_describe: {{}}
- assertWaypoint: {{waypoint: shop/list}}
"""
SIGN_IN_FILES = (
    SHOP,
    tool("shop_describe", "return `${ctx.device.instanceId} ${ctx.device.widthPixels} ${ctx.target.appId}`"),
    "--- trailmaps/shop/waypoints/list.waypoint.yaml\nid: shop/list\n"
    f"android: {{required: [selector: {where('textRegex: Row 1')}]}}\n",
)  # fmt: skip


def test_a_worker_asks_for_the_device_and_for_consent_once(adb, files):
    adb.attach(TWO)
    files.add(*SIGN_IN_FILES, trail(SIGN_IN, "android"))
    request = TrailRequest(
        path=str(files.path("a.trail.yaml")), cwd=str(files.root), secrets={"pin": "it's 5"}
    )
    answers, heard = [YES, "R58M"], []
    with closing(Worker()) as worker:
        report = worker.run(request, heard.append, lambda _: answers.pop())
    assert (report.status, answers, adb.serials_used) == ("passed", [], {"R58M"}), report.message
    assert adb.state("R58M")["fields"]["pin"] == "it's 5"
    assert f"R58M 1000 {APP}" in str(heard) and not re.search(r"s(%s| )5", str(heard))


@pytest.mark.parametrize(
    ("device", "more", "code", "said"),
    [
        ("android/emulator-5554", "", 0, "shop/list"),
        ("android/emulator-5554", f"- assertVisibleBySelector: {on(NAME, 'timeoutMs: 1')}", 1, ".png"),
        ("android/R58M", "", 3, "physical device"),
        ("android", "", 3, "choose one"),
    ],
)  # fmt: skip
def test_the_command_line_runs_a_trail_on_a_device(
    adb, files, monkeypatch, device, more, code, said
):
    adb.attach(TWO)
    monkeypatch.setenv("TMPDIR", str(files.root))
    files.add(*SIGN_IN_FILES, trail(SIGN_IN + more, "android"))
    done = cli("run", "a.trail.yaml", "-d", device, "--memory", "pin=1", cwd=files.root)
    assert (done.returncode, said in done.stdout + done.stderr) == (code, True), done.stdout
