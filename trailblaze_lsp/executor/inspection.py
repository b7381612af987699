"""Answers an editor's questions about a session's screen, between runs. It opens nothing."""

from trailblaze_lsp.executor.messages import Inspection, Look, Outline, Pick, Report, Status
from trailblaze_lsp.executor.session import Session
from trailblaze_lsp.executor.sightings import without_secrets

_NO_SCREEN = Report(Status.UNSUPPORTED, "the session has no screen to read; run a step first")


def inspect(request: Inspection, session: Session | None) -> Report:
    if session is None or session.driver is None:
        return _NO_SCREEN
    driver, masker = session.driver, session.reporter.masker
    if isinstance(request, Look):
        screen = driver.look(request.refs)
        return Report(Status.PASSED, live=without_secrets(screen, masker)) if screen else _NO_SCREEN
    if driver.overlay is None:
        return _NO_SCREEN
    if isinstance(request, Outline):
        driver.overlay.outline(request)
        return Report(Status.PASSED)
    assert isinstance(request, Pick)
    return driver.overlay.pick(request, masker)


def screens_after_run(session: Session) -> Report:
    masker = session.reporter.masker
    live = session.driver.left_screen() if session.driver else None
    captures = session.captures.take(masker)
    return Report(Status.PASSED, captures=captures, live=live and without_secrets(live, masker))
