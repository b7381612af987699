"""Completion in YAML files."""

import re

import pytest

from tests.support.checks import problems
from tests.support.fixture import SHOP, manifest, tool, trail
from trailblaze_lsp.ide.yaml_completion import complete_yaml
from trailblaze_lsp.workspace.project import Project

ADD = tool(
    "shop_add",
    "",
    types="<I>",
    before='interface I { note?: string; name: string; size: "S" | "L" }',
)
OTHERS = (
    manifest("lib", platforms="") + "--- trailmaps/shop/waypoints/a.waypoint.yaml\nid: shop/home\n"
)
PAIR = "target: shop, devices: {pair: {devices: {till: {classifier: android}, screen: {classifier: web}}}}"


def file(name, text):
    return f"--- {name}\n{text}"


def own(text):
    return file("trailmaps/shop/trailmap.yaml", f"id: shop\n{text}")


def complete(files, source):
    path, offset = files.add(SHOP, ADD, OTHERS, source).cursor
    return complete_yaml(Project(), path, offset)


# Each case: the file, labels that are offered, and after `|` labels that are not.
# fmt: off
@pytest.mark.parametrize(("source", "labels"), [
    (file("a.trail.yaml", "$0"), "config trailhead trail"),
    (file("a.trail.yaml", "config: {}\ntr$0\n"), "trail | config"),
    (file("a.trail.yaml", "config:\n  title: a\n  $0\n  id: b\ntrail:\n  - step: a\n"), "target devices | title id locale"),
    (file("a.trail.yaml", "config:\n  target: $0\n"), "shop default | lib"),
    (file("a.trail.yaml", "config:\n  target: 'sh$0\n"), "shop"),
    (file("a.trail.yaml", "config:\n  devices:\n    $0\n"), "android-phone web"),
    (file("a.trail.yaml", "config: {devices: {ios: {driver: $0}}}\n"), "IOS_HOST | ios-host ANDROID_ONDEVICE_INSTRUMENTATION"),
    (file("a.trail.yaml", "config:\n  args:\n    n: $0\n"), "integer"),
    (file("a.trail.yaml", "trail:\n  - $0"), "step verify"),
    (file("a.trail.yaml", "trail:\n  - step: a\n    $0\n"), "recording | step verify"),
    (file("a.trail.yaml", "trail:\n  - step: a\n    recordable: $0\n"), "true false"),
    (file("a.trail.yaml", f"config: {{{PAIR}}}\ntrail:\n  - step: a\n    recording:\n      web: []\n      $0\n"), "pair ios | web"),
    (file("a.trail.yaml", "config: {target: shop}\ntrailhead:\n  step: a\n  recording:\n    web:\n      sh$0\n  oops\n"), "shop_add web_click | inputText"),
    (file("a.trail.yaml", "- config: {target: shop, platform: android}\n- tools:\n  - $0\n"), "shop_add inputText | web_click"),
    (trail("- $0"), "shop_add web_click runIf exec | inputText ios_openApp web_verifyTextVisible"),
    (trail("- $0", "android"), "inputText | web_click"),
    (trail("- dumpMemory: {}\nweb_$0"), "web_click"),
    (trail("[dumpMemory: {}, $0]"), "web_click"),
    (trail("- shop_add:\n    name: a\n    $0"), "size note | name"),
    (trail("- shop_add: {size: $0}"), "S L"),
    (trail("- shop_add: {name: a, $0"), "size | name"),
    (trail("- oops: [\n- shop_add:\n    name: a\n    no$0\n    size: S"), "note | name size"),
    (trail("- web_click:\n    nodeSelector:\n      $0"), "web childOf | iosAxe androidMaestro"),
    (trail("- web_click: {nodeSelector: {below: {web: {aria$0: a}}}}"), "ariaRole"),
    (trail("- runIf:\n    condition:\n      $0"), "selector tool"),
    (trail("- runIf:\n    then:\n      - runIf:\n          else:\n            - $0"), "web_click | runIf"),
    (trail("- assertWaypoint: {waypoint: sho$0}"), "shop/home"),
    (trail("- switchDevice:\n    name: $0", "pair", PAIR), "till screen"),
    (trail("- rememberValue: {variable: otp, value: a}\n- web_type: {text: 'a {{$0'}", config="args: {item: string}, memory: {user: a}"), "args.item user otp"),
    (trail("- web_click: {ref: a} # $0"), ""),
    (trail("- web_type:\n    text: |\n      free $0"), ""),
    (own("$0"), "target dependencies exports | id use"),
    (own("dependencies:\n  - web\n  - $0"), "lib trailblaze | shop web default"),
    (own("exports: [$0]"), "shop_add | web_click"),
    (own("target:\n  platforms:\n    $0"), "android compose"),
    (own("target:\n  platforms:\n    web:\n      tool_sets:\n      - web_$0"), "web_core"),
    (own("target:\n  platforms:\n    web: {excluded_tools: [$0], drivers: []}"), "web_click shop_add"),
    (file("trailblaze.yaml", "targets:\n  - $0"), "shop | lib"),
    (file("trailblaze.yaml", "toolsets:\n  - $0"), "ref id"),
    (file("trailblaze-lsp.yaml", "rules:\n  unk$0"), "unknown-tool"),
    (file("trailmaps/shop/toolsets/t.yaml", "drivers: [ios$0]"), "ios-axe"),
    (file("trailmaps/shop/trailheads/t.trailhead.yaml", "trailhead:\n  to: $0"), "shop/home"),
    (file("trailmaps/shop/tools/t.tool.yaml", "$0"), "id class | tools"),
    (file("trailmaps/shop/tools/t.yaml", "script: $0"), "shop_add.ts"),
    (file("trailmaps/shop/waypoints/b.waypoint.yaml", "id: a\n$0"), "description ios"),
    (file("trailmaps/shop/waypoints/b.waypoint.yaml", "ios:\n  required:\n    - selector:\n        iosAxe:\n          $0"), "labelRegex"),
    (file("trails/config/targets/k.yaml", "$0"), "display_name system_prompt"),
])
def test_what_is_offered(files, source, labels):
    found = complete(files, source)
    offered = {item.label for item in found.items} if found else set()
    wanted, _, unwanted = (part.split() for part in labels.partition("|"))
    assert offered >= set(wanted) and not offered & set(unwanted) and bool(offered) == bool(wanted)


@pytest.mark.parametrize("takes_snippets", [True, False])
@pytest.mark.parametrize(("source", "label"), [
    (trail("- sh$0"), "shop_add"),
    (trail("-   $0"), "shop_add"),
    (trail("$0"), "shop_add"),
    (trail("- dumpMemory: {}\n$0"), "shop_add"),
    (trail("[$0]"), "shop_add"),
    (trail("- $0"), "dumpMemory"),
    (trail("- web_cl$0ck: {ref: a}"), "web_click"),
    (trail("- runIf:\n    condition: {selector: {index: 0}}\n    then:\n        - $0", "android"), "inputText"),
    (trail("- runIf:\n    then: []\n    condition:\n      tool: $0"), "shop_add"),
    (trail("- runIf:\n    condition: {selector: {index: 0}}\n    then: $0"), "shop_add"),
    (trail("- web_type:\n    ref: a\n    text: {{$0", config="args: {item: string}"), "args.item"),
    (trail("- web_type: {ref: a, text: 'a {{ar$0}}'}", config="args: {item: string}"), "args.item"),
    (trail("- web_type: {ref: a, text: ${$0}", config="args: {item: string}"), "args.item"),
    (trail("- web_type: {ref: a, text: Hi {{$0}} there}", config="args: {item: string}"), "args.item"),
    (trail('- web_type:\n    ref: a\n    text: "Hi, {{$0"', config="args: {item: string}"), "args.item"),
    (trail("- web_ty$0\n    ref: a\n    text: b"), "web_type"),
    (own("dependencies: $0"), "lib"),
    (own("dependencies:\n  $0"), "lib"),
])
def test_what_is_inserted_is_valid(files, source, label, takes_snippets):
    found = complete(files, source)
    (item,), (path, offset) = [item for item in found.items if item.label == label], files.cursor
    text, new = files.texts[path], item.text
    if takes_snippets and item.snippet:
        # As an editor does: the first choice, no text at other stops, and the line's own indent.
        new = re.sub(r"\$\{\d+\|([^,|]*)[^}]*\}|\$\d+|\\(.)", lambda m: m[1] or m[2] or "", item.snippet)
        new = new.replace("\n", "\n" + re.match(" *", text[text.rfind("\n", 0, offset) + 1 :])[0])
    with open(path, "w") as written:
        written.write(text[: found.span.start] + new + text[found.span.end :])
    assert label in new and [p for p in problems(files.root) if "library-content" not in p] == []
# fmt: on


def test_a_token_inside_plain_text_gets_no_quotes(files):
    found = complete(files, trail("- web_type:\n    text: Hi, {{$0", config="args: {item: string}"))
    assert found.items[0].text == "args.item}}"


def test_required_arguments_come_first(files):
    found = complete(files, trail("- shop_add:\n    $0"))
    assert [item.label for item in found.items] == ["name", "size", "note"]
