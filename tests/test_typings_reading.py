"""Reading the typings that Trailblaze generates."""

from trailblaze_lsp.catalog import framework
from trailblaze_lsp.ide.signatures import signature
from trailblaze_lsp.model.scalars import enum_member
from trailblaze_lsp.model.script import Script
from trailblaze_lsp.model.shape import OPEN_OBJECT
from trailblaze_lsp.model.typings import OUR_HEADER, typed_tools

GENERATED = """
import type { TrailblazeNodeSelector } from "@trailblaze/scripting";
declare module "@trailblaze/scripting" {
  interface TrailblazeToolMap {
    /**
     * Pins it.
     *
     * @trailblazeHiddenFromLlm
     * @trailblazeTrailheadTo shop/home
     */
    pin: {
      args: {
        /** How. */
        mode?: "SOFT" | "HARD";
        at: TrailblazeNodeSelector;
      };
      result: string;
    };
    /** @trailblazeNotRecordable */
    "odd-name": { args: Record<string, never>; result: boolean };
    vague: { args: Missing };
  }
}
"""


def test_tools_have_their_docs_flags_and_parameters():
    tools = typed_tools(Script(GENERATED), framework.sdk_type)
    assert [(t.name, t.description, t.surfaced, t.recordable) for t in tools.values()] == [
        ("pin", "Pins it.", False, True),
        ("odd-name", "", True, False),
        ("vague", "", True, True),
    ]
    assert (
        signature(tools["pin"])
        == '(args: { mode?: "SOFT" | "HARD"; at: NodeSelector }) => Promise<string>'
    )
    assert signature(tools["odd-name"]) == "(args: {}) => Promise<boolean>"
    assert tools["vague"].input is OPEN_OBJECT


def test_what_the_file_leaves_unsaid_is_allowed():
    mode = typed_tools(Script(GENERATED))["pin"].input.properties["mode"]
    assert (mode.doc, mode.shape.types, enum_member("soft", mode.shape)) == (
        "How.",
        ("string", "null"),
        "SOFT",
    )


def test_our_own_typings_add_nothing():
    assert typed_tools(Script(OUR_HEADER + GENERATED)) == {}
