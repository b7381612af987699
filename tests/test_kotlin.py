"""Tools whose Kotlin class has its source in the workspace."""

import subprocess
import sys

import pytest

from trailblaze_lsp.catalog.framework import selector_shape
from trailblaze_lsp.ide.signatures import type_text
from trailblaze_lsp.model.decoder import Decoder
from trailblaze_lsp.model.scalars import Reader
from trailblaze_lsp.syntax.nodes import Kind, Scalar, from_json
from trailblaze_lsp.text.findings import Span
from trailblaze_lsp.workspace.files import Files
from trailblaze_lsp.workspace.kotlin_classes import KotlinClasses
from trailblaze_lsp.workspace.trees import Trees

IMPORTS = """
import kotlinx.serialization.*
import xyz.block.trailblaze.api.TrailblazeNodeSelector
import xyz.block.trailblaze.toolcalls.MapsToMaestroCommands
import xyz.block.trailblaze.yaml.serializers.CaseInsensitiveEnumSerializer
"""
OTHERS = """
--- src/elsewhere/Sizes.kt
package shop.model

import xyz.block.trailblaze.yaml.serializers.CaseInsensitiveEnumSerializer

const val PREFIX = "shop_"

enum class Size { SMALL, @SerialName("big") LARGE }

@Serializable(with = Mode.Lenient::class)
enum class Mode {
  FAST,
  SLOW;

  object Lenient : CaseInsensitiveEnumSerializer<Mode>(Mode::class)
}

@Serializable
data class Item(val sku: String, val parts: List<Item>? = null)
"""


def find(files, name="shop.Buy"):
    return KotlinClasses(Files(), Trees()).find(str(files.root), name)


def buy(files, parameters="", *, before="", marks='@TrailblazeToolClass("buy")', after=""):
    header = f"package shop\n{IMPORTS}import shop.model.*\n{before}\n"
    files.add(OTHERS).write(
        "src/Buy.kt", f"{header}\n@Serializable\n{marks}\nclass Buy({parameters}) {after}\n"
    )
    return find(files)


def faults(tool, arguments):
    decoder = Decoder(Reader.JSON)
    decoder.decode(from_json(arguments, Span(0, 0)), tool.input, Scalar(0, 0, "buy", Kind.STRING))
    return [mismatch.fault.name for mismatch in decoder.mismatches]


def test_a_class_gives_its_place_name_flags_and_docs(files):
    files.add('''
        --- a/AnyName.kt
        package shop // 🛒

        /** Not for the agent. */
        @Serializable
        @TrailblazeToolClass(name = "buy", surfaceToLlm = false)
        @LLMDescription("""
            Buys it.
              Twice.
        """.trimIndent())
        data class «Buy»(
          @param:LLMDescription("How \\"many\\"" + " of \\$it\\u0021") val count: Int = 1_000,
          /** Who for. */
          val who: String,
        ) : ExecutableTrailblazeTool
    ''')
    tool = find(files)
    assert [(tool.path, *tool.span)] == files.spans
    assert (tool.name, tool.surfaced, tool.recordable, tool.description) == (
        "buy",
        False,
        True,
        "Buys it.\n  Twice.",
    )
    assert [(p.doc, p.default) for p in tool.input.properties.values()] == [
        ('How "many" of $it!', "1000"),
        ("Who for.", None),
    ]


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        (
            "val a: String, val b: Long? = null, var c: Double = 1.5, d: Int",
            "{ a: string; b?: number; c?: number }",
        ),
        (
            '@SerialName("on") val isOn: Boolean, @Transient val cache: Foo = Foo()',
            "{ on: boolean }",
        ),
        (
            "val `in`: List<List<Int>>, val m: Map<String, Boolean>",
            "{ in: number[][]; m: Record<string, boolean> }",
        ),
        (
            "val size: Size, val mode: shop.model.Mode = Mode.FAST",
            '{ size: "SMALL" | "big"; mode?: "FAST" | "SLOW" }',
        ),
        ("val item: Item, val at: TrailblazeNodeSelector", "{ item: Item; at: NodeSelector }"),
        ("@Required val a: Int = 1", "{ a: number }"),
        (
            "val a: Missing, val b: List<*>, val c: () -> Unit",
            "{ a: unknown; b: unknown[]; c: unknown }",
        ),
        (
            "@Serializable(with = Odd::class) val a: Int, @Contextual val b: Size",
            "{ a: unknown; b: unknown }",
        ),
        ("val a: List<@Serializable(with = Odd::class) Int>", "{ a: unknown[] }"),
    ],
)
def test_parameters(files, parameters, expected):
    assert type_text(buy(files, parameters).input, expand=True) == expected


@pytest.mark.parametrize(
    ("before", "value", "expected"),
    [
        ("typealias T = List<String>", 1, ["INVALID"]),
        ("typealias T = T", 1, []),
        ("@Serializable\n@JvmInline\nvalue class T(val n: Int)", "one", ["INVALID"]),
        ("typealias T = Int", 2**31 - 1, []),
        ("typealias T = Int", 2**31, ["OUT_OF_RANGE"]),
        ("typealias T = Long", 2**31, []),
        ("typealias T = Int", None, ["INVALID"]),
        ("typealias T = Size?", None, []),
        ("typealias T = Size", "small", ["INVALID"]),
        ("typealias T = Mode", "fast", []),
        ("typealias T = Mode", "quick", ["INVALID"]),
        ("typealias T = Item", {"sku": "a", "parts": [{"sku": "b", "parts": [{}]}]}, ["MISSING"]),
        ("@Serializable(with = Odd::class)\nenum class T { A }", "b", []),
        ("@Serializable(Odd::class)\nenum class T { A }", "b", []),
        ('enum class T { @JsonNames("b") A }', "b", []),
        ("@Serializable\nsealed class T", {"type": "x"}, []),
        ("class T(val n: Int)", "text", []),
        ("typealias T = Box<Int>\n@Serializable\nclass Box<Size>(val n: Size)", {"n": 1}, []),
        ("import other.Size\ntypealias T = Size", "huge", []),
        ("import other.Duration as Int\ntypealias T = Int", "5s", []),
    ],
)
def test_values(files, before, value, expected):
    assert faults(buy(files, "val a: T", before=before), {"a": value}) == expected


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["UNKNOWN"]),
        ({"after": ": MapsToMaestroCommands()"}, ["UNKNOWN"]),
        ({"after": ": Base()", "before": "abstract class Base"}, ["UNKNOWN"]),
        ({"after": "{\n  val b get() = 1\n}"}, ["UNKNOWN"]),
        ({"after": "{\n  val b: Int = 1\n}"}, []),
        ({"after": ": Base()"}, []),
        ({"after": ": Base()", "before": "@Serializable\nabstract class Base(val b: Int = 1)"}, []),
        ({"parameters": '@JsonNames("b") val a: Int'}, []),
        ({"parameters": "@SerialName(Jar.KEY) val a: Int"}, []),
        ({"parameters": "@Transient val b: Int = 0", "before": "import kotlin.jvm.Transient"}, []),
        ({"parameters": "val a: Int = 1 +"}, []),
    ],
)
def test_a_key_is_unknown_only_when_we_see_them_all(files, options, expected):
    assert faults(buy(files, **options), {"b": 1}) == expected


def test_custom_serializers_of_a_class_or_a_file_take_anything(files):
    files.write("Buy.kt", "package shop\n@Serializable(with = Odd::class)\nclass Buy(val a: Int)\n")
    assert faults(find(files), {"b": 1}) == []
    files.write(
        "Buy.kt",
        "@file:UseSerializers(Odd::class)\npackage shop\n@Serializable\nclass Buy(val a: Int)\n",
    )
    assert faults(find(files), {"a": "one"}) == []


def test_a_serializer_on_the_parameter_makes_an_enum_lenient(files):
    before = "object Loose : CaseInsensitiveEnumSerializer<Size>(Size::class)"
    tool = buy(files, "@Serializable(with = Loose::class) val a: Size = Size.LARGE", before=before)
    assert (faults(tool, {"a": "large"}), faults(tool, {"a": "big"})) == ([], ["INVALID"])
    assert tool.input.properties["a"].default == '"LARGE"'


def test_selectors_have_the_framework_grammar(files):
    tool = buy(files, "val at: TrailblazeNodeSelector? = null")
    assert tool.input.properties["at"].shape.properties == selector_shape().properties
    assert faults(tool, {"at": None}) == []


@pytest.mark.parametrize(
    ("written", "before", "expected"),
    [
        ("NAME", 'private const val NAME = "buy"', "buy"),
        ("Buy.NAME", "", "own"),
        ('PREFIX + "buy"', "", "shop_buy"),
        ('name = "${PREFIX}buy"', "", "shop_buy"),
        ('"$NAME"', 'const val NAME = shop.model.PREFIX + "a"', "shop_a"),
        ('"${Jar.PREFIX}buy"', "", None),
        ("PREFIX", "import jar.PREFIX", None),
        ("NAME", "const val NAME = NAME + NAME", None),
    ],
)
def test_names_follow_constants(files, written, before, expected):
    after = '{\n  companion object {\n    const val NAME = "own"\n  }\n}'
    assert (
        buy(files, before=before, marks=f"@TrailblazeToolClass({written})", after=after).name
        == expected
    )


def test_nested_classes_and_objects(files):
    files.add("""
        --- Everything.kt
        package shop

        object Tools {
          const val ID = "reset"

          @Serializable
          @TrailblazeToolClass(ID, true, false)
          data object «Reset» : TrailblazeTool
        }
    """)
    tool = find(files, "shop.Tools$Reset")
    assert [(tool.path, *tool.span)] == files.spans
    assert (tool.name, tool.recordable, faults(tool, {"a": 1})) == ("reset", False, ["UNKNOWN"])
    assert [find(files, name) for name in ("shop.Reset", "other.Tools$Reset", "")] == [None] * 3


def test_annotations_that_the_grammar_takes_for_an_expression(files):
    tool = buy(
        files,
        "val a: Int",
        marks='@TrailblazeToolClass("buy")\n@LLMDescription("Buys.")',
        after=": Tool\n\nfun a() = 1",
    )
    assert (tool.name, tool.description, faults(tool, {})) == ("buy", "Buys.", ["MISSING"])


def test_a_class_in_two_source_sets_is_not_judged(files):
    for flavour in ("debug", "release"):
        files.write(
            f"{flavour}/Buy.kt",
            f'package shop\n@Serializable\n@TrailblazeToolClass("{flavour}")\nclass Buy(val a: Int)\n',
        )
    assert (find(files).name, faults(find(files), {})) == (None, [])


def test_edits_are_noticed_and_other_files_are_left_alone(files):
    buy(files, "val size: Size")
    stranger = files.write("other/Stranger.kt", "package other\nenum class Size { A }\n")
    files.path("src/Latin1.kt").write_bytes(b"package shop // \xe9")
    disk = Files()
    classes = KotlinClasses(disk, Trees())
    assert faults(classes.find(str(files.root), "shop.Buy"), {"size": "TINY"}) == ["INVALID"]
    edited = files.write("src/elsewhere/Sizes.kt", "package shop.model\nenum class Size { TINY }\n")
    assert disk.refresh() == [str(edited)]
    assert faults(classes.find(str(files.root), "shop.Buy"), {"size": "TINY"}) == []
    assert not disk.was_seen(str(stranger))


def test_the_grammar_is_not_imported_until_a_file_is_parsed():
    code = "import sys, trailblaze_lsp.workspace.kotlin_classes; print('tree_sitter_kotlin' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
