import json
from functools import cache

import pytest

from trailblaze_lsp.catalog.framework import selector_shape
from trailblaze_lsp.model.documents import read_document
from trailblaze_lsp.model.formats.waypoints import waypoint_format
from trailblaze_lsp.screen import aria
from trailblaze_lsp.screen.captures import read_capture
from trailblaze_lsp.screen.matcher import find_matches
from trailblaze_lsp.screen.patterns import matches_whole, quote
from trailblaze_lsp.screen.waypoints import conditions_for

SNAPSHOT = """\
- document [box=0,0,800,600]:
  - heading "Shop" [level=1] [box=0,0,800,40]
  - list [box=0,50,800,100]:
    - listitem [box=0,50,800,40]:
      - text: Tea
      - button "Add" [box=700,50,100,40]
    - listitem [box=0,100,800,40]:
      - text: Boots
      - button "Add" [box=700,100,100,40]
  - link "Help" [box=0,20,50,20]:
    - /url: /help
  - checkbox [checked] [box=0,200,10,10]
  - 'button "Total: 5" [box=0,300,50,20]'
"""
ADD = {"web": {"ariaNameRegex": "Add"}}


@pytest.mark.parametrize(
    ("selector", "tops"),
    [
        (ADD, [50, 100]),
        ({"web": {"ariaNameRegex": "Ad"}}, []),
        ({"web": {"ariaRole": "heading", "headingLevel": 1, "nthIndex": None}}, [0]),
        ({"web": {"ariaDescriptorRegex": 'button "Add"', "nthIndex": 1}}, [100]),
        ({"web": {"cssSelector": "#second"}}, [100]),
        ({"web": {"cssSelector": "button"}}, []),
        ({"web": {"ariaRole": "link|button"}}, []),
        ({"web": {"ariaNameRegex": "Add|Help"}, "index": 0}, [20]),
        (ADD | {"index": -1}, []),
        (ADD | {"below": {"web": {"ariaNameRegex": "Tea"}}}, [100]),
        (ADD | {"childOf": {"containsChild": {"web": {"ariaNameRegex": "Tea"}}}}, [50]),
        ({"web": {"ariaRole": "list"}, "containsDescendants": [ADD]}, [50]),
        ({"androidAccessibility": {}}, []),
        ({"web": {"ariaRole": "checkbox"}}, []),
        ({"web": {"ariaRole": "text", "ariaNameRegex": "checkbox [checked]"}}, [200]),
    ],
)
def test_selectors_match_a_page(selector, tops):
    elements = [aria.DomElement("button", "Add", name, None) for name in ("first", "second")]
    tree = aria.build_tree(aria.read_snapshot(SNAPSHOT), elements)
    assert [node.bounds.top for node in find_matches(tree, selector)] == tops


def test_element_ids_skip_text_and_unnamed_containers():
    numbered = [line.descriptor for line in aria.numbered(aria.read_snapshot(SNAPSHOT))]
    assert numbered == ['heading "Shop"', 'button "Add"', 'button "Add"', 'link "Help"', "checkbox"]


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        ("Pay", "Pay now", False),
        ("$9.50", "$9.50", True),
        (r"\Q(a)\E+", "(a))", True),
        ("(?i)é", "É", True),
        ("a.b", "a\rb", False),
        ("(?s:a.)b.", "a\nb\n", False),
        (r"\d", "\u0663", False),
        (r"[\w.]+\S", "a.b!", True),
        (r"\p{Lu}\p{Alpha}\P{Alpha}", "Éaé", True),
        (r"(?<x>a)\k<x>\x{1F97E}", "aa🥾", True),
        ("a{,2}", "aa", False),
        ("[a-z&&[^b]]", "b", False),
    ],
)
def test_patterns_are_javas(pattern, text, expected):
    assert matches_whole(pattern, text) is expected


def test_patterns_agree_with_upstreams_contract(shared):
    cases = json.loads((shared / "upstream/matcher-parity-fixtures.json").read_bytes())["cases"]
    ours = [
        [matches_whole(c["pattern"], c["text"], maestro=m) for m in (False, True)] for c in cases
    ]
    assert ours == [[case["nativeMatches"], case["maestroMatches"]] for case in cases]


@pytest.mark.parametrize("text", ["Total [2] $9.50", r"a\E.\Q", "\\"])
def test_a_quoted_text_matches_only_itself(text):
    assert [matches_whole(f"{quote(text)}!", each) for each in (f"{text}!", "a!")] == [True, False]


@pytest.mark.parametrize(
    ("selector", "count"),
    [
        ({"androidAccessibility": {"isEnabled": True, "isChecked": False, "inputType": 0}}, 1),
        ({"androidAccessibility": {"textRegex": "Hint", "collectionItemRowIndex": 2}}, 1),
        ({"androidAccessibility": {"textRegex": "Label"}}, 0),
        ({"iosAxe": {"customAction": "Delete", "labelRegex": "Tea"}}, 1),
        ({"iosAxe": {"customAction": "Del"}}, 0),
    ],
)
def test_a_saved_capture_has_the_defaults_that_it_leaves_out(selector, count):
    row = {"class": "iosAxe", "label": "Tea", "customActions": ["Delete"]}
    detail = {"class": "androidAccessibility", "hintText": "Hint", "contentDescription": "Label"}
    detail["collectionItemInfo"] = {"rowIndex": 2, "columnIndex": 0}
    tree = {"driverDetail": detail, "children": [{"driverDetail": row}]}
    assert len(find_matches(read_capture({"trailblazeNodeTree": tree}), selector)) == count


def test_waypoints_match_their_captures_as_upstream_counts(shared, upstream):
    @cache
    def read(name):
        path = upstream / name
        capture = path.with_name(path.name.replace(".waypoint.yaml", ".example.json"))
        waypoint = read_document(path.read_text("utf-8"), waypoint_format(selector_shape()))
        return waypoint.values, read_capture(json.loads(capture.read_bytes()))

    def count(row):
        waypoint, screen = read(row["waypoint"])
        conditions = conditions_for(waypoint, row["classifier"])
        listed = [c for c in conditions if c.is_forbidden == (row["list"] == "forbidden")]
        return len(find_matches(screen, listed[row["index"]].selector))

    rows = json.loads((shared / "upstream/waypoint-match-counts.json").read_bytes())
    assert len(rows) == 848
    assert [row for row in rows if count(row) != row["matches"]] == []
