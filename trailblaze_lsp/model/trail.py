"""A trail file, read step by step so that an edit costs only the step that it touches."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from trailblaze_lsp.model import steps
from trailblaze_lsp.model.decoder import item_owner
from trailblaze_lsp.model.documents import findings_without_root, read_part
from trailblaze_lsp.model.formats import trails as formats
from trailblaze_lsp.model.roles import Mention
from trailblaze_lsp.model.shape import Shape
from trailblaze_lsp.model.steps import ALL_DEVICES, Step
from trailblaze_lsp.model.trail_config import check_config
from trailblaze_lsp.syntax.nodes import Json, Mapping, Node, Scalar, Sequence
from trailblaze_lsp.syntax.yaml_chunks import PLACEHOLDER, Cut, cut_at_steps
from trailblaze_lsp.syntax.yaml_errors import TAB_MESSAGE
from trailblaze_lsp.syntax.yaml_parser import Parsed, is_well_formed, parse_yaml
from trailblaze_lsp.text.findings import Code, Finding, Span, error, warning

# Finding the cause takes milliseconds for each. With more, the file gets only its first fault.
_MAX_BROKEN_STEPS = 50


class PlacedStep(NamedTuple):
    """Steps count from 1, and the trailhead is 0. `base` turns the step's spans into the file's."""

    number: int
    base: int
    step: Step

    @property
    def span(self) -> Span:
        return self.step.span.shifted(self.base)


@dataclass(eq=False)
class Trail:
    # The `config` keys that fit the format.
    config: dict[str, Json] = field(default_factory=dict)
    steps: list[PlacedStep] = field(default_factory=list)
    # What is wrong outside the steps.
    findings: list[Finding] = field(default_factory=list)
    # Earlier work by the text that it came from, for the next version of the file.
    chunks: dict[str, Step] = field(default_factory=dict)
    outline: tuple[str, "Trail"] | None = None
    # These two count from the start of the file once `config_base` is added.
    config_node: Mapping = field(default_factory=lambda: Mapping(0, 0, {}))
    mentions: list[Mention] = field(default_factory=list)
    config_base: int = 0
    # False when the YAML is too broken to tell what the steps are.
    parses: bool = True

    def steps_touching(self, span: Span) -> list[PlacedStep]:
        first = bisect_left(self._in_place, span.start, key=lambda placed: placed.span.end)
        after = bisect_right(self._in_place, span.end, key=lambda placed: placed.span.start)
        return self._in_place[first:after]

    @cached_property
    def _in_place(self) -> list[PlacedStep]:
        """The trailhead may be written last."""
        return sorted(self.steps, key=lambda placed: placed.span)


def read_trail(text: str, previous: Trail | None = None, *, tokens: bool = True) -> Trail:
    """`tokens` is false for text whose load-time tokens have had their chance to be filled in."""
    cut = cut_at_steps(text)
    trail = _read_chunked(text, cut, previous or Trail(), tokens) if cut else None
    return trail or read_whole(text, tokens)


def read_whole(text: str, tokens: bool) -> Trail:
    return _read_parsed(parse_yaml(text, tokens=tokens), tokens)


def _read_chunked(text: str, cut: Cut, previous: Trail, tokens: bool) -> Trail | None:
    """None if the pieces do not add up to what the whole file says."""
    if previous.outline and previous.outline[0] == cut.outline:
        outline: Trail | None = previous.outline[1]
    else:
        outline = _read_outline(cut, tokens)
    if outline is None:
        return None
    gap = len(text) - len(cut.outline)
    trail = Trail(outline.config, outline=(cut.outline, outline))
    trail.config_node, trail.mentions = outline.config_node, outline.mentions
    trail.config_base = gap if outline.config_node.start > cut.start else 0
    trail.findings = [f.shifted(gap) if f.span.start > cut.start else f for f in outline.findings]
    for number, _, step in outline.steps:
        if number == 0:
            trail.steps.append(PlacedStep(0, gap if step.span.start > cut.start else 0, step))
    base, broken = cut.start, 0
    for number, chunk in enumerate(cut.chunks, 1):
        known = previous.chunks.get(chunk) or _read_chunk(chunk, tokens)
        if known is None:
            return None
        broken += not known.parses
        if broken > _MAX_BROKEN_STEPS:
            return None
        trail.chunks[chunk] = known
        trail.steps.append(PlacedStep(number, base, known))
        base += len(chunk)
    # A quoted scalar can span a cut, and then the file is better than its pieces.
    return None if broken and is_well_formed(text, tokens=tokens) else trail


def _read_outline(cut: Cut, tokens: bool) -> Trail | None:
    parsed = parse_yaml(cut.outline, tokens=tokens)
    items = parsed.root.get("trail") if isinstance(parsed.root, Mapping) else None
    if not isinstance(items, Sequence) or len(items.items) != 1 or _needs_whole_file(parsed):
        return None
    (item,) = items.items
    if not isinstance(item, Scalar) or item.text != PLACEHOLDER or item.start < cut.start:
        return None
    return _read_parsed(parsed, tokens)


def _read_chunk(chunk: str, tokens: bool) -> Step | None:
    parsed = parse_yaml(chunk, tokens=tokens)
    if _needs_whole_file(parsed):
        return None
    if parsed.broken:
        dash = chunk.index("-")
        span = Span(dash, len(chunk.rstrip()))
        return Step(span, Span(dash, dash + 1), "", {}, parsed.findings, parses=False)
    if not isinstance(parsed.root, Sequence) or len(parsed.root.items) != 1:
        return None
    return steps.read_step(parsed.root.items[0], parsed.findings, tokens)


def _needs_whole_file(parsed: Parsed) -> bool:
    """Anchors and tabs are one fault of the file, however many steps have them."""
    return any(f.code is Code.YAML_ALIAS or f.message == TAB_MESSAGE for f in parsed.findings)


def _read_parsed(parsed: Parsed, tokens: bool) -> Trail:
    root = parsed.root
    if root is None:
        return Trail(findings=findings_without_root(parsed), parses=not parsed.broken)
    trail = Trail(findings=parsed.findings)
    if isinstance(root, Sequence):
        _read_legacy(root, trail, tokens)
        return trail
    owner = item_owner(root, "a trail")
    read_part(root, formats.TRAIL_KEYS, owner, trail.findings)
    if isinstance(root, Mapping):
        _read_unified(root, owner, trail, tokens)
    return trail


def _read_unified(root: Mapping, owner: Scalar, trail: Trail, tokens: bool) -> None:
    if config := root.entries.get("config"):
        _read_config(*config, formats.CONFIG, trail, tokens)
    if trailhead := root.entries.get("trailhead"):
        trail.steps.append(PlacedStep(0, 0, steps.read_trailhead(*trailhead, tokens)))
    key, items = root.entries.get("trail", (owner, Sequence(0, 0, [])))
    if not isinstance(items, Sequence):
        return
    for number, item in enumerate(items.items, 1):
        trail.steps.append(PlacedStep(number, 0, steps.read_step(item, [], tokens)))
    known = root.entries.keys() <= formats.TRAIL_KEYS.properties.keys()
    if not items.items and (trailhead or not config) and known:
        message = "a trail needs at least one step under `trail`"
        trail.findings.append(error(key.span, Code.MISSING_KEY, message))


def _read_config(key: Scalar, node: Node, shape: Shape, trail: Trail, tokens: bool) -> None:
    values = read_part(node, shape, key, trail.findings, tokens=tokens, mentions=trail.mentions)
    trail.config = values or {}
    if isinstance(node, Mapping):
        trail.config_node = node
        trail.findings += check_config(node, trail.config)


def _read_legacy(root: Sequence, trail: Trail, tokens: bool) -> None:
    message = "newer Trailblaze releases refuse this list shape; use `config:` and `trail:` keys"
    trail.findings.append(warning(Span(root.start, root.start + 1), Code.LEGACY_TRAIL, message))
    classifier = ALL_DEVICES
    found: list[Step] = []
    for key, node in _legacy_entries(root, trail.findings):
        if key.text == "config":
            _read_config(key, node, formats.LEGACY_CONFIG, trail, tokens)
            config = trail.config
            classifier = (config.get("platform") or ALL_DEVICES).lower()
            trail.config = config | {
                "devices": {classifier: config.get("driver")},
                "skip": {ALL_DEVICES: config.get("skip") or ""},
            }
        elif key.text == "trailhead":
            trailhead = steps.read_legacy_calls(key, node, classifier, tokens)
            trail.steps = [PlacedStep(0, 0, trailhead)]
        elif key.text == "tools":
            found.append(steps.read_legacy_calls(key, node, classifier, tokens))
        elif key.text == "prompts" and isinstance(node, Sequence):
            found += [steps.read_legacy_step(item, classifier, tokens) for item in node.items]
    trail.steps += [PlacedStep(number, 0, step) for number, step in enumerate(found, 1)]


def _legacy_entries(root: Sequence, findings: list[Finding]) -> list[tuple[Scalar, Node]]:
    entries: list[tuple[Scalar, Node]] = []
    for item in root.items:
        read_part(item, formats.LEGACY_ITEM_KEYS, item_owner(item, "a trail item"), findings)
        for index, (key, node) in enumerate(
            item.entries.values() if isinstance(item, Mapping) else ()
        ):
            if problem := _out_of_place(key.text, index, [k.text for k, _ in entries]):
                findings.append(error(key.span, Code.CONFLICTING_KEYS, problem))
            entries.append((key, node))
    return entries


def _out_of_place(name: str, index: int, earlier: list[str]) -> str | None:
    if name not in formats.LEGACY_ITEM.properties:
        return None
    if index:
        return f"an item of a legacy trail has one key; start `{name}` with `- `"
    if name in earlier and name in ("config", "trailhead"):
        return f"a trail has at most one `{name}`"
    if name == "config" and earlier:
        return "`config` must be the first item"
    if name == "trailhead" and set(earlier) & {"prompts", "tools"}:
        return "`trailhead` must come before every step"
    return None
