"""The typings that we write: what real tsc makes of them, and which files we touch."""

import os
import re
import shutil
import subprocess
from argparse import Namespace
from pathlib import Path

import pytest

from tests.support.fixture import SHOP, tool
from trailblaze_lsp.cli import exits, typings
from trailblaze_lsp.ide.typings import Typings, write_typings
from trailblaze_lsp.model.typings import OUR_HEADER
from trailblaze_lsp.workspace.project import Project

CLIENT = "trailmaps/shop/tools/trailblaze-client.d.ts"
LIBRARY = "--- trailmaps/lib/trailmap.yaml\nid: lib\n"


def write(root, *, only_ours=False):
    project = Project()
    return write_typings(project, project.workspace_of(str(root)), only_ours=only_ours)


def names(paths):
    return sorted(map(os.path.basename, paths))


@pytest.fixture
def tsc(node_modules):
    """The file and line of each error in a trailmap, with our declarations checked too."""

    def tsc(root, trailmap="shop"):
        folder = root / "trails/config/trailmaps" / trailmap / "tools"
        command = [shutil.which("tsc", path=node_modules / ".bin"), "--skipLibCheck", "false"]
        done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
        errors = re.findall(r"^(\S+)\((\d+),\d+\): error", done.stdout, re.M)
        assert bool(errors) == bool(done.returncode), done.stdout + done.stderr
        print(done.stdout)
        return {(name, int(line)) for name, line in errors}

    return tsc


@pytest.fixture
def check(files, tsc):
    """tsc must reject the lines that end in `// wrong`, and nothing else."""

    def check(*sources, trailmap="shop"):
        write(files.add(*sources).root)
        assert tsc(files.root, trailmap) == {
            (os.path.basename(path), number)
            for path, text in files.texts.items()
            for number, line in enumerate(text.split("\n"), 1)
            if line.endswith("// wrong")
        }

    return check


def test_tsc_passes_the_example(example, tsc):
    write(example)
    assert (tsc(example, "shop"), tsc(example, "account")) == (set(), set())


def test_tsc_rejects_what_cannot_work(example, files, check):
    files.root = example
    body = """
        await ctx.tools.account_signIn({ email: "a", password: "b" });
        await ctx.tools.account_fillForm({ email: "a", password: "b" }); // wrong
        await ctx.tools.account_signIn({ email: "a", password: 1 }); // wrong
        await ctx.tools.account_signIn({ email: "a" }); // wrong
        await ctx.tools.web_navigate({ ulr: "a" }); // wrong
        await ctx.tools.swipe({ direction: "sideways" }); // wrong
        await ctx.tools.findMatches({ selector: { web: { role: "a" } } }); // wrong
        await ctx.tools.compose_click({ elementId: "a" }); // wrong
        if (ctx.host.os === "darwin") return ""; // wrong
        if (ctx.host.arch === "aarch64") return ""; // wrong
        ctx.env; // wrong
        return ctx.host.os === "macos" && ctx.host.arch === "arm64" ? "a" : "b";
    """
    check(tool("probe", body))


def test_every_part_of_the_sdk_is_declared(check):
    check(SHOP.replace("web: {}", "web: {}, ios: {}"), """
        --- trailmaps/shop/tools/start.ts
        import {
          trailblaze, selectors, captureViewHierarchy, runConditionalActions, ConditionalActionFailedError,
          ToolError, memoryKeys, TRAILBLAZE_HOST_OS, TRAILBLAZE_HOST_ARCH, z, fromMeta, formatToolCalls,
          simctlOrThrow, checkRegion, cantCheckVerdict, RegionDefaults, RegionFailureCode, RegionOutcome,
          colorCounts, deltaE2000, parseHex, percent, rgbHex, rgbToLab, topColorShares,
          tool, trailhead, deviceClassifier, run, type Rgb, type TrailblazeClient, type TrailblazeContext,
        } from "@trailblaze/scripting";
        import { resolve, resolveText, type TrailblazeNode } from "@trailblaze/scripting/matcher";
        import { createMockClient, createMockContext } from "@trailblaze/scripting/testing";

        interface Input { user: string }
        export const start = trailblaze.trailhead<Input>(
          { to: "shop/home", teardown: async (input, ctx, { outcome }) => ({ reusable: outcome === "passed", reason: input.user }) },
          async ({ user }, ctx) => {
            const offer = selectors.web({ ariaRole: "dialog" });
            const screen = await captureViewHierarchy(ctx, [offer]);
            const action = async () => { await ctx.tools.pressKey({ keyCode: "back" }); };
            await runConditionalActions(ctx, [{ id: "a", description: "", condition: (s) => s.visible(offer), action }], screen);
            await ctx.tools.runIf({ condition: { selector: offer }, then: [{ hideKeyboard: {} }] });
            await ctx.tools.exec({ argv: ["a"] as const, workingDir: null });
            await ctx.tools.hideKeyboard();
            await ctx.session.addCleanup((t) => [t.exec({ argv: ["b"] })]);
            await ctx.session.addCleanup((t) => t.exec({})); // wrong
            await ctx.previousRun?.reuse("warm");
            await ctx.host.lookUp({ user });
            const [{ indexPath }] = await ctx.tools.findMatches({ selector: offer });
            ctx.memory.setJson(memoryKeys.shop.path, indexPath.map((n) => n + ctx.device.widthPixels));
            ctx.memory.set("count", 1); // wrong
            console.log(ctx.events.query("a"), ctx.surveys, ctx.screen, ctx.target?.resolveAppId({ defaultAppId: "a" }));
            if (!(await fetch("http://localhost", { method: "POST" })).ok) throw new ToolError("down", { data: 1 });
            process.exit(); // wrong
            return formatToolCalls(await ctx.history.toolCalls("trail"));
          },
        );
        export const kind = deviceClassifier((device) => device.key);
        export async function plain(_: object, raw: TrailblazeContext, client: TrailblazeClient) {
          return (await simctlOrThrow(client.tools, [raw.sessionId])).stdout.trim();
        }
        export function text(root: TrailblazeNode) {
          const found = resolve(root, { index: 0 });
          return found.kind === "singleMatch" ? resolveText(found.node.driverDetail) : null;
        }
        start({ user: "a" }, createMockContext({ platform: "web" }), createMockClient());
    """)  # fmt: skip


def test_an_authors_types_survive_the_round_trip(check):
    before = """
        interface Bounds { kids?: Bounds[]; loose?: Partial<Bounds>; kind: "a" | 2 | null }
        type record = (string | Bounds)[];
        interface Input { tree: Bounds; "odd key"?: record; map?: Record<string, number>; blob?: unknown }
        interface Result { all: Bounds[]; blob: unknown }
    """
    body = """
        const { all, blob } = await ctx.tools.grow({ tree: { kind: null, kids: [{ kind: 2 }] }, "odd key": ["a"] });
        all.push(blob.anything);
        await ctx.tools.grow({ tree: all[0], map: { a: undefined } });
        await ctx.tools.grow({ tree: { kind: "a", kids: [{ kind: "b" }] } }); // wrong
        await ctx.tools.grow({ tree: all[0], map: { a: "1" } }); // wrong
        return String(all[0].kind);
    """
    grow = tool("grow", "return { all: [], blob: 1 };", types="<Input, Result>", before=before)
    check(SHOP, grow, tool("user", body))


def test_names_and_descriptions_stay_text(check):
    descriptor = r"""
        --- trailmaps/shop/tools/odd.yaml
        script: odd.js
        name: odd-name.1
        description: "Ends */ early: never; /* here\u2028and */ again \\"
        inputSchema:
          "a\"; b²": {type: string, description: "*/", enum: ["x\"\n", "`${y}`"]}
        --- trailmaps/shop/tools/odd.js
    """
    body = r"""
        await ctx.tools["odd-name.1"]({ 'a"; b²': "z" }); // wrong
        return ctx.tools["odd-name.1"]({ 'a"; b²': 'x"\n' });
    """
    check(SHOP, descriptor, tool("user", body))


def test_a_library_has_every_platform_and_the_workspaces_kotlin_tools(check):
    kotlin = "--- trailmaps/shop/tools/pay.tool.yaml\nid: pay\nclass: shop.Pay\n"
    body = """
        await ctx.tools.swipe({}), await ctx.tools.web_navigate({ url: "a" });
        await ctx.tools.nothing({}); // wrong
        return (await ctx.tools.pay({ amount: 1 })).receipt;
    """
    check(SHOP, LIBRARY, kotlin, tool("user", body, trailmap="lib"), trailmap="lib")


def test_an_incomplete_catalog_allows_any_name(check):
    body = "await ctx.tools.exec({}); // wrong\nreturn ctx.tools.fromElsewhere({ a: 1 });"
    check(SHOP.replace("[trailblaze]", "[trailblaze, unseen]"), tool("user", body))


def test_a_subprocess_has_node(check):
    body = "return readFile(new URL(process.env.FILE));"
    before = 'import { readFile } from "node:fs/promises";'
    check(SHOP, tool("user", body, spec='{ runtime: "subprocess" }', before=before))


def test_our_sdk_serves_a_client_file_of_trailblaze(check):
    theirs = f"""
        --- {CLIENT}
        declare module "@trailblaze/scripting" {{
          interface TrailblazeToolMap {{ sleep: {{ args: {{ theirs: number }}; result: string }} }}
        }}
        export {{}};
    """
    body = """
        await ctx.tools.sleep({ theirs: 1 });
        await ctx.tools.nothing({}); // wrong
        return ctx.tools.exec({ argv: ["a"] });
    """
    check(SHOP, theirs, tool("user", body))


@pytest.mark.parametrize(
    ("folder", "trailmap"), [("ios-contacts", "contacts"), ("wikipedia", "wikipedia")]
)
def test_tsc_passes_upstreams_examples(upstream, tmp_path, tsc, folder, trailmap):
    generated = shutil.ignore_patterns("tsconfig.json", "trailblaze-client.d.ts")
    root = Path(
        shutil.copytree(upstream / "examples" / folder, tmp_path / folder, ignore=generated)
    )
    write(root)
    assert tsc(root, trailmap) == set()


def test_only_what_changes_is_written(files):
    first = write(files.add(SHOP).root)
    assert str(files.root / "trails/.trailblaze/sdk/dist/index.d.ts") in first.written
    stamps = [os.stat(path).st_mtime_ns for path in first.written]
    assert write(files.root) == Typings(unchanged=first.written)
    assert [os.stat(path).st_mtime_ns for path in first.written] == stamps
    assert write(files.add(tool("fresh", "")).root).written == [str(files.path(CLIENT))]
    assert names(os.listdir(files.path(CLIENT).parent)) == [
        "fresh.ts",
        "trailblaze-client.d.ts",
        "tsconfig.json",
    ]


@pytest.mark.parametrize("content", [b"", b"\xff\xfe", b"// Mine.\n" + OUR_HEADER.encode()])
@pytest.mark.parametrize(
    "name", [CLIENT, "trailmaps/shop/tools/tsconfig.json", "trails/.trailblaze/sdk/dist/index.d.ts"]
)
def test_a_file_that_is_not_ours_stays(files, name, content):
    path = files.add(SHOP).write(name, "")
    path.write_bytes(content)
    result = write(files.root)
    assert (list(result.refused), path.read_bytes()) == ([str(path)], content)
    assert ("testing.d.ts" in names(result.written)) == ("sdk" not in name)


@pytest.mark.parametrize("name", [CLIENT, "trailmaps/shop/tools", "trails/.trailblaze"])
def test_nothing_is_written_through_a_link(files, name):
    target = files.add(SHOP).write("elsewhere/file", OUR_HEADER)
    link = files.path(name)
    link.parent.mkdir(exist_ok=True)
    link.symlink_to(target if name == CLIENT else target.parent)
    assert set(write(files.root).refused.values()) == {"it is a link, or in a linked folder"}
    assert (link.is_symlink(), os.listdir(target.parent), target.read_text()) == (
        True,
        ["file"],
        OUR_HEADER,
    )


def test_a_refresh_keeps_to_the_trailmaps_that_have_our_typings(files, monkeypatch):
    files.add(SHOP)
    with monkeypatch.context() as patch:
        patch.setattr(Project, "snapshot", lambda *_: pytest.fail("it built a catalog"))
        assert write(files.root, only_ours=True) == Typings()
    write(files.root)
    files.add(LIBRARY, tool("fresh", ""))
    assert write(files.root, only_ours=True).written == [str(files.path(CLIENT))]
    assert "fresh: {" in files.path(CLIENT).read_text(encoding="utf-8")
    assert not files.path("trailmaps/lib/tools").exists()


def test_the_command_says_what_it_did_in_each_workspace_below(example, monkeypatch, capsys):
    monkeypatch.chdir(example.parent)
    (example / "trails/config/trailmaps/shop/tools/tsconfig.json").write_text("{}")
    assert typings.main(Namespace(path=".")) == exits.PASSED
    lines = capsys.readouterr().out.splitlines()
    assert f"wrote shop/trails/config/{CLIENT}" in lines
    assert lines[-2].startswith(
        "left shop/trails/config/trailmaps/shop/tools/tsconfig.json alone: trailblaze-lsp did not"
    )
    assert lines[-1] == "7 files written, 0 up to date, 1 left alone."
    assert typings.main(Namespace(path="shop/trails/web/buy-tea.trail.yaml")) == exits.PASSED
    assert capsys.readouterr().out.endswith("0 files written, 7 up to date, 1 left alone.\n")


@pytest.mark.parametrize(
    ("sources", "path", "message"),
    [
        ((), "missing", "no file or folder"),
        ((), ".", "no trailmap"),
        ((SHOP, "--- trailmaps/shop/tools\n"), ".", "cannot write .*tsconfig.json"),
    ],
)
def test_misuse(files, sources, path, message):
    with pytest.raises(exits.UsageError, match=message):
        typings.main(Namespace(path=str(files.add(*sources).root / path)))
