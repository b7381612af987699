"""Quick fixes, safe fixes and refactors."""

from textwrap import dedent

import pytest

from tests.support.checks import apply_change, problems
from tests.support.fixture import SHOP, manifest, tool, trail
from trailblaze_lsp.ide.fixes import fixes_for, safe_edits
from trailblaze_lsp.ide.refactors import refactors_at
from trailblaze_lsp.rules.checker import Checker
from trailblaze_lsp.text.edits import apply_edits
from trailblaze_lsp.text.findings import Span
from trailblaze_lsp.workspace.project import Project

TRAIL = "a.trail.yaml"
MANIFEST = "trailmaps/shop/trailmap.yaml"


def changes(files, name=TRAIL):
    project, path = Project(), str(files.path(name))
    found = [c for f in Checker(project).findings(path) for c in fixes_for(project, path, f)]
    if files.cursor:
        found += refactors_at(project, path, Span(files.cursor[1], files.cursor[1]))
    return found


def fix(files, title, name=TRAIL):
    (change,) = [each for each in changes(files, name) if title in each.title]
    apply_change(change)


def read(files, name=TRAIL):
    return files.path(name).read_bytes().decode()


def expect(calls, **options):
    return trail(calls, **options).partition("\n")[2]


# fmt: off
@pytest.mark.parametrize("saved_as", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
@pytest.mark.parametrize(("before", "title", "after"), [
    ("- 'web_clik': {ref: a} # note", "`web_click`", "- 'web_click': {ref: a} # note"),
    ("- web_navigate: {action: \"BAKC\"}", "`BACK`", "- web_navigate: {action: \"BACK\"}"),
    ("- web_type: {ref: a, text: b, clearFirst: no}", "`false`", "- web_type: {ref: a, text: b, clearFirst: false}"),
    ("- runIf: {condition: {selector: {index: 0}}, thn: []}", "`then`", "- runIf: {condition: {selector: {index: 0}}, then: []}"),
    ("- web_navigate: {url: example.com}", "https", "- web_navigate: {url: https://example.com}"),
    ("- dumpMemory # all", "`{}`", "- dumpMemory: {} # all"),
    ("- dumpMemory: # all", "`{}`", "- dumpMemory: {} # all"),
    ("- web_type:\n    ref: a # field\n# next\n- dumpMemory: {}", "Add `text`", '- web_type:\n    ref: a # field\n    text: ""\n# next\n- dumpMemory: {}'),
    ("- web_type:\n    ref: |\n      a\n\n- dumpMemory: {}", "Add `text`", '- web_type:\n    ref: |\n      a\n    text: ""\n\n- dumpMemory: {}'),
    ("- web_type: { ref: a, }", "Add `text`", '- web_type: { ref: a, text: "", }'),
    ("- exec: {}", "Add `argv`", '- exec: {argv: [""]}'),
    ("- shop_add: # later", "Add `name` and `size`", '- shop_add: # later\n    name: ""\n    size: S'),
    ("- web_type:\n    ref: a\n    text: {{pin}} x # c", "quotes", '- web_type:\n    ref: a\n    text: "{{pin}} x" # c'),
    ("- web_type: {text: {{memory.pin}}, ref: a}", "quotes", '- web_type: {text: "{{memory.pin}}", ref: a}'),
    ("- web_type:\n    ref: a\n    text: {{memory.a}}, {{memory.b}} # c", "quotes", '- web_type:\n    ref: a\n    text: "{{memory.a}}, {{memory.b}}" # c'),
])
def test_a_fix_changes_nothing_else(files, saved_as, before, title, after):
    files.add(SHOP, tool("shop_add", "", types="<I>", before='interface I { name: string; size: "S" | "L" }'))
    project, path = Project(), str(files.path(TRAIL))
    project.set_unsaved(path, text := saved_as(expect(before)))
    found = [c for f in Checker(project).findings(path) for c in fixes_for(project, path, f)]
    assert title in found[0].title
    assert apply_edits(text, found[0].edits[path]) == saved_as(expect(after))


@pytest.mark.parametrize(("calls", "is_safe"), [
    ("- web_clik: {ref: a}", True),
    ("- shop_AddItem: {}", True),
    ("- web_type: {ref: a, txet: b}", True),
    ("- shop_addItm: {}", True),
    ("- shop_addItems: {}", False),
    ("- shop_addAtem: {}", False),
    ("- shop_step2: {}", False),
    ("- web_clicker: {ref: a}", False),
    ("- web_type: {ref: a}", False),
    ("- web_navigate: {url: example.com}", False),
])
def test_only_a_slip_is_fixed_unasked(files, calls, is_safe):
    files.add(SHOP, tool("shop_addItem", ""), tool("shop_step1", ""), trail(calls))
    project, path = Project(), str(files.path(TRAIL))
    assert changes(files) and bool(safe_edits(project, path, Checker(project).findings(path))) is is_safe


@pytest.mark.parametrize(("before", "after"), [
    ("", "exports: [lib_go]"),
    ("exports: # none", "exports: [lib_go] # none"),
    ("exports: [] # none", "exports: [lib_go] # none"),
    ("exports: ['lib_b']", "exports: ['lib_b', lib_go]"),
    ("exports:\n- lib_b # b", "exports:\n- lib_b # b\n- lib_go"),
    ("exports:\n    - lib_b\n# end", "exports:\n    - lib_b\n    - lib_go\n# end"),
])
def test_export_this_tool(files, before, after):
    files.add(manifest("shop", "dependencies: [lib]"), manifest("lib", before), trail("- lib_go: {}"))
    files.add(tool("lib_go", "", trailmap="lib"), tool("lib_b", "", trailmap="lib"))
    fix(files, "Export `lib_go` from `lib`")
    assert read(files, "trailmaps/lib/trailmap.yaml").strip() == manifest("lib", after).partition("\n")[2].strip()
    assert problems(files.root) == []
# fmt: on


def test_a_foreign_private_tool_takes_two_edits(files):
    files.add(SHOP, manifest("lib"), tool("lib_go", "", trailmap="lib"))
    files.add(tool("shop_a", "await ctx.tools.lib_go({});"))
    fix(files, "and add `lib` to the dependencies", "trailmaps/shop/tools/shop_a.ts")
    assert "[trailblaze, lib]" in read(files, MANIFEST) and problems(files.root) == []


def test_no_dependency_is_offered_that_would_close_a_cycle(files):
    files.add(SHOP, manifest("lib", "dependencies: [shop]"), tool("lib_go", "", trailmap="lib"))
    assert changes(files.add(trail("- lib_go: {}"))) == []


def test_adding_a_toolset_keeps_the_inherited_ones(files):
    files.add(
        SHOP,
        manifest("lib", "toolsets: [toolsets/t.yaml]"),
        """
        --- trailmaps/lib/toolsets/t.yaml
        {id: extras, platforms: [web], tools: [go]}
        --- trailmaps/lib/tools/go.yaml
        {script: go.js, name: go}
        --- trailmaps/lib/tools/go.js
        export function go() {}
        """,
        trail("- go: {}"),
    )
    assert "its toolset is not declared" in problems(files.root)[0]
    fix(files, "Add the toolset `extras`")
    assert "web: {tool_sets: [web_core, web_verification, memory, extras]}" in read(files, MANIFEST)
    assert problems(files.root) == []


def test_a_missing_argument_in_a_script(files):
    files.add(SHOP, tool("shop_a", 'await ctx.tools.web_type({ ref: "é" });'))
    fix(files, "Add `text`", name := "trailmaps/shop/tools/shop_a.ts")
    assert 'web_type({ ref: "é", text: "" });' in read(files, name)


def test_a_respelt_shorthand_keeps_its_variable(files):
    files.add(SHOP, tool("shop_a", 'await ctx.tools.web_type({ ref: "a", txt });'))
    fix(files, "`text`", name := "trailmaps/shop/tools/shop_a.ts")
    assert '{ ref: "a", text: txt }' in read(files, name)


@pytest.mark.parametrize(
    "source",
    [
        tool("shop_a", "const { web_clik } = ctx.tools; await web_clik({ ref: 'a' });"),
        tool("shop_a", "if (ctx.tools.web_snapshots) await ctx.tools.web_snapshots({});"),
        trail("- web_click: {ref: '{{args.userB}}'}", config="args: {userA: string}"),
    ],
)
def test_what_may_be_meant_as_written_is_not_fixed_unasked(files, source):
    project, path = Project(), list(files.add(SHOP, source).texts)[-1]
    findings = Checker(project).findings(path)
    assert findings and safe_edits(project, path, findings) == []


def test_two_slips_do_not_become_one_key_twice(files):
    files.add(SHOP, trail("- web_type: {ref: a, txet: a, tetx: b}"))
    assert [change.title for change in changes(files)] == ["Change to `text`"]


def test_an_extracted_tool_keeps_types_and_secrecy(files):
    before, spec = "interface I { pin: string; tries: number }", '{ sensitiveArgNames: ["pin"] }'
    calls = "- run$0If: {condition: {selector: {index: 0}}, then: [shop_in: {pin: '{{a}}', tries: '{{b}}'}]}"
    fix(
        files.add(SHOP, tool("shop_in", "", types="<I>", before=before, spec=spec), trail(calls)),
        "Extract",
    )
    source = read(files, "trailmaps/shop/tools/shop_doIt.ts")
    assert "tries: number;" in source and 'sensitiveArgNames: ["pin"]' in source


def test_a_created_tool_takes_the_calls_arguments_and_fails_until_written(files, run):
    files.add(
        SHOP, trail("- shop_order: {item: Tea, count: 2, gift-wrap: true, to: [{zip: '007'}]}")
    )
    fix(files, "Create the tool `shop_order`")
    fields = 'item: string;\n  count: number;\n  "gift-wrap": boolean;\n  to: { zip: string }[];'
    assert fields in read(files, "trailmaps/shop/tools/shop_order.ts")
    assert problems(files.root) == []
    report = run().report
    assert report.status == "failed" and "not written yet" in report.message


# fmt: off
@pytest.mark.parametrize(("before", "after"), [
    ("""
     - web_$0click: # why
         nodeSelector:
           web:
             ariaRole: button

         ref: a
     - dumpMemory: {}
     """, """
     - runIf:
         condition:
           selector:
             web:
               ariaRole: button
         then:
           - web_click: # why
               nodeSelector:
                 web:
                   ariaRole: button

               ref: a
     - dumpMemory: {}
     """),
    ("[web_$0click: {nodeSelector: {index: 0}}]", "[{runIf: {condition: {selector: {index: 0}}, then: [web_click: {nodeSelector: {index: 0}}]}}]"),
])
def test_wrap_a_call_in_run_if(files, before, after):
    fix(files.add(SHOP, trail(before)), "only if its element is there")
    assert read(files) == expect(after) and problems(files.root) == []
# fmt: on


def test_a_selector_that_run_if_would_never_find_is_not_wrapped(files):
    assert (
        changes(files.add(SHOP, trail("- web_$0click: {nodeSelector: {web: {cssSelector: .a}}}")))
        == []
    )


def test_an_extracted_run_if_does_what_it_did(files, run):
    calls = """
        - run$0If:
            # Only on the first visit.
            condition: {tool: {assertEquals: {actual: "{{seen}}", expected: 007}}}
            negate: true
            then:
              - rememberValue: {variable: got, value: "{{seen}} #1"}
        - assertEquals: {actual: "{{got}}", expected: "no #1"}
        """
    files.add(SHOP, trail(dedent(calls), config="target: shop, memory: {seen: no}"))
    assert run().status == "passed"
    fix(files, "Extract this `runIf` into the tool `shop_doIt`")
    source = read(files, "trailmaps/shop/tools/shop_doIt.ts")
    assert "// Only on the first visit." in source and 'expected: "007"' in source
    assert '- shop_doIt: {actual: "{{seen}}", value: "{{seen}} #1"}\n' in read(files)
    assert problems(files.root) == [] and run().status == "passed"
