"""Rewrites of a recorded call that no finding asks for."""

import os
import re
from collections.abc import Iterator

from trailblaze_lsp.catalog import drivers, framework
from trailblaze_lsp.catalog.members import SWITCH, Stretch, stretches_of
from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.ide.expected import Expected
from trailblaze_lsp.ide.runnable import step_at
from trailblaze_lsp.ide.scaffold import Expression, as_typescript, camel_case, tool_source
from trailblaze_lsp.ide.signatures import type_text
from trailblaze_lsp.model.arguments import read_arguments, read_selector
from trailblaze_lsp.model.calls import MAX_NESTING, RUN_IF, Call, walk
from trailblaze_lsp.model.decoder import ANY_TOKEN
from trailblaze_lsp.model.formats.parts import CALL
from trailblaze_lsp.model.scripted_tools import EVERY_ARGUMENT
from trailblaze_lsp.model.trail import PlacedStep
from trailblaze_lsp.syntax.nodes import Json, Mapping, Sequence, is_opaque
from trailblaze_lsp.syntax.yaml_cursor import is_in_scalar, spot_at
from trailblaze_lsp.syntax.yaml_edits import as_yaml, reindented
from trailblaze_lsp.text.edits import Change, Edit, column_of, newline_of
from trailblaze_lsp.text.findings import Span, first_error
from trailblaze_lsp.text.wording import unused_name
from trailblaze_lsp.workspace.project import Project

# A `runIf` compares `cssSelector` with these forms as text. Any other would never be found.
_CSS_THAT_RUN_IF_FINDS = re.compile(r"""#[\w-]+|\[data-testid="[^"]*"\]""")
_WANTS_ABSENCE = re.compile("NotVisible|Absent")
_COMMENT = re.compile(r"(?<!\S)#([^\r\n]*)")


def refactors_at(project: Project, path: str, line: Span) -> Iterator[Change]:
    """For the calls that a line of a trail is part of."""
    trail, text = project.sources.trail(path), project.files.read(path)
    placed = step_at(trail, line)
    if placed is None or first_error(placed.step.findings):
        return
    own = [call for calls in placed.step.slots.values() for call in calls]
    for base, stretch in stretches_of(trail):
        touched = [
            call
            for call in walk(c for c in stretch.calls if base == placed.base and c in own)
            if call.key.start + base <= line.end and line.start <= call.arguments.end + base
        ]
        if not touched or stretch.drivers <= drivers.SCRIPTLESS:
            continue
        if wrapped := _wrap(touched[-1], base, text):
            yield Change(
                f"Run `{touched[-1].name}` only if its element is there", {path: [wrapped]}
            )
        snapshot = project.snapshot(project.locate(path).workspace)
        catalogs, doubt = snapshot.targets(trail.config.get("target"), stretch.targets)
        if touched[0].conditional and not doubt and len(catalogs) == 1:
            yield from _Extraction(project, path, catalogs[0]).change(touched[0], placed, stretch)


def _wrap(call: Call, base: int, text: str) -> Edit | None:
    selector = call.arguments.get("nodeSelector") if isinstance(call.arguments, Mapping) else None
    spot = spot_at(text, call.key.start + base)
    if not isinstance(selector, Mapping) or call.depth >= MAX_NESTING or spot is None:
        return None
    if _WANTS_ABSENCE.search(call.name):
        return None
    css, (items, _, item) = selector.text_at("web", "cssSelector"), spot.path[-2]
    if not isinstance(items, Sequence) or (css and not _CSS_THAT_RUN_IF_FINDS.fullmatch(css.text)):
        return None
    span, found = _trimmed(item.span.shifted(spot.base), text), selector.span.shifted(base)
    written, condition = text[span.start : span.end], text[found.start : found.end].rstrip()
    if items.is_flow:
        return Edit(span, f"{{runIf: {{condition: {{selector: {condition}}}, then: [{written}]}}}}")
    column = column_of(text, span.start)
    indent = newline_of(text) + " " * column
    condition = reindented(
        condition, 6 if selector.is_flow else column + 6 - column_of(text, found.start)
    )
    separator = " " if selector.is_flow else f"{indent}      "
    return Edit(
        span,
        f"runIf:{indent}  condition:{indent}    selector:{separator}{condition}"
        f"{indent}  then:{indent}    - {reindented(written, 6)}",
    )


def _trimmed(span: Span, text: str) -> Span:
    return Span(span.start, len(text[: span.end].rstrip()))


class _Extraction:
    """A `runIf` as a scripted tool. Tokens stay in the trail, as the new tool's arguments."""

    def __init__(self, project: Project, path: str, catalog: Catalog) -> None:
        self._project = project
        self._path = path
        self._catalog = catalog
        self._inputs: dict[str, str] = {}
        self._types: dict[str, str] = {}
        self._secret: set[str] = set()
        self._is_readable = True

    def change(self, call: Call, placed: PlacedStep, stretch: Stretch) -> Iterator[Change]:
        trailmap, text = self._catalog.trailmap, self._project.files.read(self._path)
        arguments = self._with_inputs(
            self._arguments(call), "value", Expected(CALL, (self._catalog,)).inside(RUN_IF)
        )
        # The calls after it could no longer be placed on their device.
        switches = any(each.name == SWITCH for each in walk([call]))
        if not trailmap.path or trailmap.is_flat or not self._is_readable or switches:
            return
        name, file = self._free_name(placed.step.title)
        span = _trimmed(Span(call.key.start, call.arguments.end).shifted(placed.base), text)
        comments = [
            f"//{found[1]}"
            for found in _COMMENT.finditer(text, *span)
            if not is_in_scalar(text, found.start())
        ]
        body = [*comments, f"await ctx.tools.runIf({as_typescript(arguments)});"]
        platforms = sorted({framework.PLATFORM_OF_DRIVER[driver] for driver in stretch.drivers})
        spec = {
            "supportedPlatforms": platforms if stretch.drivers != drivers.ALL_DRIVERS else [],
            "sensitiveArgNames": sorted(self._secret),
        }
        source = tool_source(name, placed.step.title, self._types, body, spec)
        edit = Edit(span, f"{name}: {as_yaml(self._inputs)}")
        title = f"Extract this `runIf` into the tool `{name}`"
        yield Change(title, {self._path: [edit]}, new_files={file: source})

    def _free_name(self, title: str) -> tuple[str, str]:
        prefix = re.sub(r"\W", "", self._catalog.id, flags=re.A).lstrip("0123456789")
        folder = os.path.join(self._catalog.trailmap.folder, "tools")

        def is_taken(name: str) -> object:
            is_file = self._project.files.is_file(os.path.join(folder, f"{name}.ts"))
            return is_file or self._catalog.resolve(name)

        name = unused_name(f"{prefix}_{camel_case(title) or RUN_IF}", is_taken)
        return name, os.path.join(folder, f"{name}.ts")

    def _arguments(self, call: Call) -> Json:
        """As the tools read them, so that `5` for a text is written `"5"`."""
        tool, inner = self._catalog.resolve(call.name), call.conditional
        if tool is None or is_opaque(call.arguments):
            self._is_readable = False
            return {}
        if inner is None:
            read = read_arguments(call, tool, dispatched=True)
        elif inner.selector:
            read = read_selector(*inner.selector, framework.selector_shape())
        else:
            read = None
        # What does not fit would be lost on the way.
        self._is_readable &= not (read and read.findings) and not _has_opaque(call)
        if inner is None:
            return read and read.values
        self._is_readable &= inner.negate is not None
        condition = (
            {"tool": self._call(inner.probe)} if inner.probe else {"selector": read and read.values}
        )
        parts = {"negate": inner.negate, "else": list(map(self._call, inner.otherwise))}
        then = list(map(self._call, inner.then))
        return {"condition": condition, "then": then} | {k: v for k, v in parts.items() if v}

    def _call(self, call: Call) -> Json:
        return {call.name: self._arguments(call)}

    def _with_inputs(self, value: Json, key: str, expected: Expected | None) -> Json:
        def inside(step: str | None) -> Expected | None:
            return expected.inside(step) if expected else None

        if isinstance(value, dict):
            return {
                name: self._with_inputs(item, name, inside(name)) for name, item in value.items()
            }
        if isinstance(value, list):
            return [self._with_inputs(item, key, inside(None)) for item in value]
        if not isinstance(value, str) or not ANY_TOKEN.search(value):
            return value
        stem = key if key.isidentifier() else "value"
        name = unused_name(stem, lambda each: self._inputs.get(each, value) != value)
        self._inputs[name] = value
        is_typed = expected and expected.shape.types and not expected.shape.name
        self._types[name] = type_text(expected.shape) if expected and is_typed else "string"
        if (
            expected
            and expected.tool
            and expected.tool.sensitive & {expected.argument, EVERY_ARGUMENT}
        ):
            self._secret.add(name)
        return Expression(f"input.{name}")


def _has_opaque(call: Call) -> bool:
    pending = [call.arguments]
    for node in pending:
        if isinstance(node, Mapping):
            pending += [value for _, value in node.entries.values()]
        elif isinstance(node, Sequence):
            pending += node.items
    return any(map(is_opaque, pending))
