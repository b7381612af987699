"""Suggested selectors, reasons for no match, and the edits that write selectors."""

import json

import pytest

from tests.support.checks import problems
from tests.support.fixture import SHOP, tool, trail
from trailblaze_lsp.executor.masking import Masker
from trailblaze_lsp.executor.messages import Logged
from trailblaze_lsp.executor.reporter import Reporter
from trailblaze_lsp.executor.sightings import without_secrets
from trailblaze_lsp.ide.selectors.completion import complete_from_screen
from trailblaze_lsp.ide.selectors.counts import count_hints, count_hover
from trailblaze_lsp.ide.selectors.known import Known
from trailblaze_lsp.ide.selectors.picking import destination_at
from trailblaze_lsp.ide.selectors.sites import sites_in
from trailblaze_lsp.rules.checker import Checker
from trailblaze_lsp.screen.captures import read_capture
from trailblaze_lsp.screen.engines import Engine, Finder
from trailblaze_lsp.screen.misses import why_no_match
from trailblaze_lsp.screen.repairs import repairs
from trailblaze_lsp.screen.screens import Screen
from trailblaze_lsp.screen.suggestions import Picked, selector_for
from trailblaze_lsp.server.screen_store import Record, ScreenStore
from trailblaze_lsp.text.edits import Edit, apply_edits
from trailblaze_lsp.text.findings import Span
from trailblaze_lsp.workspace.project import Project

IOS = "iosMaestro"
WHOLE = Span(0, 10**6)
PICKED = Picked("it", {"web": {"dataTestId": "new"}}, "css=#new")


def node(text=None, *children, dialect=IOS, **fields):
    return {"driverDetail": {"class": dialect, "text": text, **fields}, "children": children}


def capture(*children, dialect=IOS):
    return {"trailblazeNodeTree": node(None, *children, dialect=dialect)}


def finder_of(*children):
    return Finder(Screen(read_capture(capture(*children))), Engine.QUERY)


def text(pattern, **more):
    return {IOS: {"textRegex": pattern}, **more}


def edited(files, *sources):
    files.add(SHOP, *sources)
    path, offset = files.cursor
    destination = destination_at(Project(), path, offset)
    return destination and apply_edits(files.texts[path], destination.edits(PICKED))


@pytest.mark.parametrize(
    "shown",
    ["Total [2] $9.50", r"a\E.\Q", "${pin} {{HOME}}", "True", "NULL", "007", "a: b #c", "'\"", "~",
     "two\nlines", " padded ", "\u2028\x85\x7f\ufeff", "🥾\U000e0001", "- x", "(?i)ok", "1e3"],
)  # fmt: skip
@pytest.mark.parametrize(
    "source",
    [
        trail("- tapOnElementBySelector: {nodeSelector: {$0}}", "ios"),
        trail("- runIf:\n    condition:\n      selector:\n        index: $01\n    then: []", "ios"),
        tool("go", "await ctx.tools.tapOnElementBySelector({ nodeSelector: {$0} });"),
    ],
    ids=["flow", "block", "script"],
)
def test_any_text_survives_being_written_and_read_again(files, source, shown):
    finder = finder_of(node("book"), node(shown), node(f"{shown}!"), node("Total 2 9x50"))
    meant, project = finder.nodes[2], Project()
    path, offset = files.add(SHOP, source).cursor
    edits = destination_at(project, path, offset).edits(Picked("", selector_for(finder, meant)))
    project.set_unsaved(path, apply_edits(files.texts[path], edits))
    (site,) = sites_in(project, path, WHOLE)
    assert finder.find(site.value_of(site.selector)) == [meant]


def test_the_simplest_stable_selector_is_chosen():
    rows = [node(None, node("Edit"), resourceId=name) for name in ("tea", "cake")]
    finder = finder_of(
        node("Pay", resourceId="pay"),
        node("Help", resourceId="view_48213"),
        *rows,
        node(None, node("Inner")),
        node("Same"),
        node("Same"),
    )
    chosen = [selector_for(finder, finder.nodes[n]) for n in (1, 2, 6, 7, 10)]
    assert chosen == [
        {IOS: {"resourceIdRegex": "pay"}},
        text("Help"),
        text("Edit", childOf={IOS: {"resourceIdRegex": "cake"}}),
        {"containsChild": text("Inner")},
        text("Same", index=1),
    ]


def test_a_repair_is_near_or_is_not_offered():
    finder = finder_of(node("Row 4"), node("Row 3 (new)"), node(None, node("Checkout now")))
    assert repairs(finder, text("Row 3"))[0].target == text(r"\QRow 3 (new)\E")
    assert repairs(finder, {"containsChild": text("Check ?out")})[0].target == {
        "containsChild": text("Checkout now")
    }
    assert repairs(finder, text("Privacy")) == []


@pytest.mark.parametrize(
    ("selector", "reason"),
    [
        (text("Pay"), "`textRegex` is `Pay now`: a pattern must match the whole text"),
        (text("Pay now", index=1), "`index` counts from 0, and the rest matches 1 element"),
        (text("Pay now", childOf=text("Xyzzy")), "`childOf` matches nothing"),
        ({IOS: {"textRegex": "Pay now", "selected": True}}, "`selected` is `false`"),
        ({"web": {"ariaRole": "button"}}, "`web` never matches"),
        (text("click"), "`` `x` [click](http://a) ``"),
    ],
)
def test_a_miss_says_which_field_failed(selector, reason):
    assert reason in why_no_match(
        finder_of(node("Pay now"), node("`x` [click](http://a)")), selector
    )


def test_the_end_of_a_long_screen_is_explained_and_completed(files):
    screen = finder_of(*(node(f"Row {number}") for number in range(2000)), node("Pay now")).screen
    files.add(SHOP, trail("- tapOn: {selector: {iosMaestro: {textRegex: pay$0}}}", "ios"))
    path, offset = files.cursor
    known = Known(Project(), path, {}, screen)
    assert 'the nearest is `element "Pay now"`' in count_hover(known, offset).markdown
    _, items, is_cut = complete_from_screen(known, offset)
    assert [item.label for item in items[:2]] == ["Pay now", "Row 0"] and is_cut


def test_a_hidden_text_is_never_suggested():
    finder, masker = finder_of(node("Code DUMMY SECRET", resourceId="code")), Masker()
    masker.add("dummy-secret")
    without_secrets(finder.screen, masker)
    assert "DUMMY" not in str([each.fields for each in finder.nodes])
    assert [each.target for each in repairs(finder, text("Code"))] == [
        {IOS: {"resourceIdRegex": "code"}}
    ]


@pytest.mark.parametrize("logged", ["my\x1b[1m-pass\x1b[0m-word", "my-pass\x1b[1m-word"])
def test_colour_inside_a_secret_leaves_none_of_it_in_the_log(logged):
    events = []
    reporter = Reporter(events.append, lambda _: None)
    reporter.masker.add(["my-pass", "my-pass-word"])
    reporter.log(f"a {logged} b")
    assert events == [Logged("a <redacted> b")]


NEW = "- web_click:\n    nodeSelector:\n      web:\n        dataTestId: new"
ON_A_LINE = "{web: {dataTestId: new}}"
IF = "- runIf:\n    condition: {selector: {}}\n    then:\n      - web_wait: {}"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- web_click: {ref: $0a}", '- web_click: {ref: "css=#new"}'),
        ("- web_$0click: {ref: a}", f"- web_click: {{ref: a, nodeSelector: {ON_A_LINE}}}"),
        ("- web_fill$0Secret: {ref: a}", '- web_fillSecret: {ref: "css=#new"}'),
        ("- web_click:\n    nodeSelector:$0", f"- web_click:\n    nodeSelector: {ON_A_LINE}"),
        ("- web_click:$0", f"- web_click:\n    nodeSelector: {ON_A_LINE}"),
        ("- web_wait: {}$0 # note", f"- web_wait: {{}} # note\n{NEW}"),
        ("- web_click: {ref: a}\n$0", f"- web_click: {{ref: a}}\n{NEW}\n$0"),
        ("- web_wait: {}\n- $0\n- web_wait: {}", f"- web_wait: {{}}\n{NEW}\n- web_wait: {{}}"),
        (f"{IF}\n$0", f"{IF}\n{NEW}\n$0"),
        (f"{IF}$0", f"{IF}\n      " + NEW.replace("\n", "\n      ")),
        ("$0", f"{NEW}\n$0"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_pick_goes_where_the_cursor_is(files, before, after, newline):
    def whole(calls):
        return trail(calls).partition("\n")[2].replace("\n", newline)

    files.write("a.trail.yaml", whole(before))
    assert edited(files) == whole(after).replace("$0", "")


def test_a_pick_in_a_script_uses_its_context_and_none_goes_elsewhere(files):
    script = tool("go", "if (input) {\n  let a = $01;\n}").replace("ctx", "c")
    call = 'await c.tools.web_click({ nodeSelector: { web: { dataTestId: "new" } } });'
    assert f"  let a = 1;\n  {call}\n}}" in edited(files, script)
    assert edited(files, trail("- web_wait: {}").replace("Do it", "Do $0it")) is None


def test_captures_follow_edits_and_are_bounded():
    record = Record("a: 1\nb: 2\nc: 3\n", {0: "a", 5: "b", 10: "c"})
    assert record.follow("a: 1\nc: 3\n").captures == {0: "a", 5: "c"}
    store = ScreenStore()
    for name in "abcde":
        store.add(name, "", Record("", dict.fromkeys(range(500), "screen")))
    assert [len(store.of(name, "").captures) for name in "abcde"] == [0, 100, 100, 100, 100]


WAYPOINT = "trailmaps/shop/waypoints/cart.waypoint.yaml"
EXAMPLE = "trailmaps/shop/waypoints/cart.example.json"
CART = json.dumps(capture(node("Cart"), node("Pay now")))


def check_waypoint(files, variants, **captures):
    files.add(SHOP)
    path = str(files.write(WAYPOINT, f"id: shop/cart\n{variants}\n"))
    for name, content in captures.items():
        files.write(f"trailmaps/shop/waypoints/{name}.example.json", content)
    found = [f for f in Checker(Project()).report(path).findings if "example" in f.code]
    assert [(path, *finding.span) for finding in found] == files.spans


def test_each_selector_that_disagrees_with_the_example_is_flagged(files):
    variants = """ios:
      required:
        - selector: {iosMaestro: {textRegex: Cart}}
        - «selector»: {iosMaestro: {textRegex: Pay}}
        - {«selector»: {iosMaestro: {textRegex: Cart}}, minCount: 2}
      forbidden:
        - «selector»: {iosMaestro: {textRegex: Pay.*}}
        - selector: {iosMaestro: {textRegex: Empty}}"""
    check_waypoint(files, variants, cart=CART)
    assert str(problems(files.root)).count("waypoint-example-mismatch") == 3


MISSING = "required: [selector: {iosMaestro: {textRegex: Gone}}]"
FLAGGED = MISSING.replace("selector", "«selector»")


@pytest.mark.parametrize(
    ("variants", "captures"),
    [
        (f"ios: {{{MISSING}}}", {}),
        (f"ios: {{{MISSING}}}", {"cart": "{broken"}),
        (f"ios: {{{MISSING}}}", {"cart": '{"trailblazeNodeTree": [1]}'}),
        (f"ios: {{{MISSING}, example: {{file: none.json}}}}", {"cart": CART}),
        (f"ios: {{{FLAGGED}, example: {{file: b.example.json}}}}", {"b": CART}),
        (f"ios: {{{FLAGGED}}}\nios-ipad: {{{MISSING}}}", {"cart": CART}),
        (f"ios-iphone: {{{MISSING}}}\nios-ipad: {{{MISSING}}}", {"cart": CART}),
        ("android: {required: [selector: {androidAccessibility: {textRegex: a}}]}", {"cart": CART}),
        (
            "ios: {required: [selector: {iosMaestro: {textRegex: '{{target.appId}}'}}]}",
            {"cart": CART},
        ),
    ],
)
def test_only_a_variants_own_capture_judges_it(files, variants, captures):
    check_waypoint(files, variants, **captures)


def test_a_changed_capture_is_read_again(files):
    check_waypoint(files, f"ios: {{{FLAGGED}}}", cart=CART)
    project, path = Project(), str(files.path(WAYPOINT))
    checker = Checker(project)
    assert checker.report(path).findings
    files.write(EXAMPLE, CART.replace("Cart", "Gone"))
    project.refresh()
    assert checker.report(path).findings == []


@pytest.mark.parametrize("typed", ["Pa$0", "$0", '"Pay n$0"', "'P$0'", "Pay $0 later"])
@pytest.mark.parametrize("is_in_trail", [False, True])
def test_an_example_gives_completion_and_counts_with_no_device(files, typed, is_in_trail):
    selector = "selector:\n        iosMaestro:\n          textRegex: "
    files.add(SHOP).write(EXAMPLE, CART)
    files.write(WAYPOINT, f"id: shop/cart\nios:\n  required:\n    - {selector}{'Cart' if is_in_trail else typed}\n")  # fmt: skip
    if is_in_trail:
        files.add(trail(f"- assertWaypoint: {{waypoint: shop/cart}}\n- tapOn:\n      {selector}{typed}", "ios"))  # fmt: skip
    (path, offset), project = files.cursor, Project()
    known = Known(project, path, {}, None)
    span, items, _ = complete_from_screen(known, offset)
    (item,) = [item for item in items if item.label == "Pay now"]
    project.set_unsaved(path, apply_edits(files.texts[path], [Edit(span, item.text)]))
    assert [label for _, label in count_hints(known, WHOLE)] == ["1 match in cart.example.json"]
    assert '`element "Pay now"`' in count_hover(known, span.start).markdown
