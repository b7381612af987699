"""`trailblaze.highlight` and `trailblaze.pickElement`. Neither starts a browser or a run."""

import asyncio

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from trailblaze_lsp.executor.messages import Look, Outline, Pick, PickStep, Question, Status
from trailblaze_lsp.ide.selectors.known import Known, fits
from trailblaze_lsp.ide.selectors.picking import Destination, choices, destination_at
from trailblaze_lsp.ide.selectors.sites import site_at
from trailblaze_lsp.screen.engines import Engine, Finder
from trailblaze_lsp.screen.locating import browser_refs
from trailblaze_lsp.screen.screens import Screen
from trailblaze_lsp.screen.suggestions import Picked
from trailblaze_lsp.server.run_events import ask, without_links
from trailblaze_lsp.server.run_options import File, Options
from trailblaze_lsp.server.run_sessions import EditorSession
from trailblaze_lsp.server.runs import Runs
from trailblaze_lsp.server.screen_inspection import inspect, refresh_screen
from trailblaze_lsp.server.state import Server
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.syntax.yaml_edits import as_yaml

_POLL_SECONDS = 0.1
_PICK_SECONDS = 120
_CANCELLED, _UNAVAILABLE = "cancelled", "unavailable"
_NOTHING_PICKED = "Nothing was picked."


class _NoPickError(Exception):
    def __init__(self, message: str, status: str = _UNAVAILABLE, **more: Json) -> None:
        self.result = {"status": status, "message": message, **more}


async def highlight(server: Server, runs: Runs, options: Options) -> None:
    file, offset = _place(options)
    session = runs.screen_session(file.path)
    if not (session and session.is_headed_browser) or session.pick:
        return
    outline, site = Outline(), site_at(server.project, file.path, offset)
    if site and site.part_at(offset):
        selector, ref = site.value_of(site.selector), site.value_of(site.ref)
        is_ref = site.part_at(offset) is site.ref
        outline = Outline(
            None if is_ref else selector, ref if is_ref else None, site.engine is Engine.LOCATOR
        )
    # While the cursor moves on, only its last place is worth drawing.
    session.outline = outline
    await inspect(server, session, outline, is_wanted=lambda: session.outline is outline)
    if site and outline != Outline():
        refresh_screen(server, session, tuple(browser_refs(outline.selector, outline.ref)))


async def pick_element(server: Server, runs: Runs, options: Options) -> Json:
    """With `prompt`, for an editor that ignores the result, the server asks and tells."""
    try:
        result = await _Picker(server, runs, options).pick()
    except _NoPickError as ending:
        result = ending.result
    if options.get("prompt", bool) and result["status"] == _UNAVAILABLE:
        _tell(server, result["message"])
    return result


class _Picker:
    def __init__(self, server: Server, runs: Runs, options: Options) -> None:
        self._server = server
        self._runs = runs
        self._file, self._offset = _place(options)
        self._choice = options.get("choice", str)
        self._prompts = options.get("prompt", bool)

    async def pick(self) -> Json:
        project, path = self._server.project, self._file.path
        if (destination := destination_at(project, path, self._offset)) is None:
            raise _NoPickError("Put the cursor in a selector, or where a call can go.")
        site, session = destination.site, self._runs.screen_session(path)
        example = site and Known(project, path, {}, None).example(site.classifier, site.waypoint)
        if example and not (session and site and site.waypoint):
            picked = await self._choose(example.screen, destination)
        elif session is None:
            raise _NoPickError("Run a step first: on the web in a visible browser, or on Android.")
        elif session.task:
            raise _NoPickError("Wait for the run to end.")
        elif session.is_browser:
            picked = await self._click(session, destination)
        else:
            if self._choice is None:
                await inspect(self._server, session, Look())
            picked = await self._choose(session.live, destination)
        return await self._write(destination, picked)

    async def _click(self, session: EditorSession, destination: Destination) -> Picked:
        site = destination.site
        if not session.is_headed_browser:
            raise _NoPickError("The browser is headless. Run up to here in a visible one first.")
        if site and session.live and not fits(site, session.live):
            raise _NoPickError("This call is not for the web, and the session is.")
        is_locator = site is None or site.engine is Engine.LOCATOR
        ticket = session.pick = object()
        step, deadline = PickStep.START, asyncio.get_running_loop().time() + _PICK_SECONDS
        if self._prompts:
            _tell(self._server, "Click an element in the browser, or press Escape there.")
        try:
            # A run, or another pick, takes the ticket away.
            while session.pick is ticket and asyncio.get_running_loop().time() < deadline:
                report = await inspect(self._server, session, Pick(step, is_locator))
                if report and report.picked:
                    return report.picked
                if report is None or report.status is not Status.PASSED:
                    break
                step = PickStep.POLL
                await asyncio.sleep(_POLL_SECONDS)
        except asyncio.CancelledError:
            pass
        finally:
            if session.pick is ticket:
                session.pick = None
                await inspect(self._server, session, Pick(PickStep.STOP))
        raise _NoPickError(_NOTHING_PICKED, _CANCELLED)

    async def _choose(self, screen: Screen | None, destination: Destination) -> Picked:
        site = destination.site
        if screen is None:
            raise _NoPickError("The device's screen cannot be read.")
        if site and not fits(site, screen):
            raise _NoPickError("This call is for another platform than the screen.")
        found = choices(Finder(screen, site.engine if site else Engine.ACTION))
        by_id = {as_yaml(picked.selector): picked for picked in found}
        if not by_id:
            raise _NoPickError("The screen has no element to select.")
        if self._choice is not None:
            if self._choice not in by_id:
                raise _NoPickError("That element is no longer on the screen. Pick again.")
            return by_id[self._choice]
        if not self._prompts:
            listed = [{"id": key, "label": p.label, "detail": key} for key, p in by_id.items()]
            raise _NoPickError("Choose an element.", "choose", choices=listed)
        by_title = {f"{number}. {picked.label}": picked for number, picked in enumerate(found, 1)}
        if title := await ask(self._server, Question("Which element?", tuple(by_title))):
            return by_title[title]
        raise _NoPickError(_NOTHING_PICKED, _CANCELLED)

    async def _write(self, destination: Destination, picked: Picked) -> Json:
        file = self._file
        if self._server.lines_of(file.path).text != file.lines.text:
            raise _NoPickError("The file changed meanwhile. Pick again.", _CANCELLED)
        if (edits := destination.edits(picked)) is None:
            raise _NoPickError("No selector of this kind singles out that element.")
        converted = [
            types.TextEdit(
                types.Range(*(types.Position(*file.lines.position(at)) for at in span)), text
            )
            for span, text, _ in edits
        ]
        edit = types.WorkspaceEdit(changes={file.uri: converted})
        params = types.ApplyWorkspaceEditParams(edit=edit, label="Pick element")
        try:
            is_applied = (
                not edits or (await self._server.workspace_apply_edit_async(params)).applied
            )
        except JsonRpcException:
            is_applied = False
        if not is_applied:
            raise _NoPickError("The editor did not apply the edit.")
        return {"status": "picked", "message": f"Picked {picked.label}."}


def _place(options: Options) -> tuple[File, int]:
    file = options.file()
    if (offset := options.offset(file)) is None:
        raise options.refusal("needs a `position`")
    return file, offset


def _tell(server: Server, message: str) -> None:
    params = types.ShowMessageParams(type=types.MessageType.Info, message=without_links(message))
    server.window_show_message(params)
