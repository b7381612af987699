"""A run as JUnit XML: a suite for each trail, and a case for each step that started."""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from trailblaze_lsp.cli.run_results import TrailResult
from trailblaze_lsp.executor.log_lines import log_line, printable, step_line
from trailblaze_lsp.executor.messages import Event, Status, Timing

# What could not run is an error: a CI server would show a skipped case in green.
_MARKS = {Status.PASSED: None, Status.FAILED: "failure", Status.SKIPPED: "skipped"}
_COUNTS = {"failures": "failure", "errors": "error", "skipped": "skipped"}
_NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")


def junit_xml(results: list[TrailResult]) -> str:
    root = Element("testsuites", name="trailblaze-lsp")
    root.extend(map(_suite, results))
    _count(root, sum(result.report.timing.total for result in results))
    ElementTree.indent(root)
    written: bytes = ElementTree.tostring(root, "us-ascii", xml_declaration=True)
    return written.decode()


def _suite(result: TrailResult) -> Element:
    suite, parts = Element("testsuite", name=_text(result.path)), result.parts()
    for step in parts.steps:
        case = _case(result, step_line(step.start), step.status, step.timing)
        _add_output(case, step.events)
        suite.append(case)
    if result.report.status not in (step.status for step in parts.steps):
        # It ended outside any step.
        suite.append(_case(result, "trail", result.report.status, result.report.timing))
    _add_output(suite, parts.others + parts.teardown)
    _count(suite, result.report.timing.total)
    return suite


def _case(result: TrailResult, name: str, status: Status, timing: Timing) -> Element:
    path, report = _text(result.path), result.report
    case = Element("testcase", name=_text(name), classname=path, file=path)
    case.set("time", _seconds(timing.total))
    if mark := "error" if report.misuse else _MARKS.get(status, "error"):
        if report.position:
            case.set("line", str(report.position[0]))
        if report.screenshot:
            properties = SubElement(case, "properties")
            SubElement(properties, "property", name="attachment", value=_text(report.screenshot))
        message = _text(report.message)
        SubElement(case, mark, message=message.partition("\n")[0]).text = message
    return case


def _add_output(parent: Element, events: list[Event]) -> None:
    if lines := list(filter(None, map(log_line, events))):
        SubElement(parent, "system-out").text = _text("\n".join(lines))


def _count(parent: Element, milliseconds: int) -> None:
    for attribute, tag in ({"tests": "testcase"} | _COUNTS).items():
        parent.set(attribute, str(len(list(parent.iter(tag)))))
    parent.set("time", _seconds(milliseconds))


def _seconds(milliseconds: int) -> str:
    return f"{milliseconds / 1000:.3f}"


def _text(text: str) -> str:
    return _NOT_XML.sub("\ufffd", printable(text))
