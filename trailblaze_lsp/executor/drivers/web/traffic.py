"""The session's requests, and the responses that a script has asked to be told of."""

from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic
from urllib.parse import urlsplit

from playwright.sync_api import BrowserContext, Error, Page, Request, Response


@dataclass
class Observation:
    page: Page
    # The method, and the URL up to its query.
    wanted: tuple[str, str]
    statuses: range
    deadline: float
    # Only requests made since it began count.
    requests: set[Request] = field(default_factory=set)
    # Of the responses to those, in time.
    seen: list[int] = field(default_factory=list)

    @property
    def status(self) -> int | None:
        return next((status for status in self.seen if status in self.statuses), None)


class Traffic:
    def __init__(self, context: BrowserContext) -> None:
        self.observations: dict[str, Observation] = {}
        # Each request's URL and body, in lower case.
        self.sent: list[str] = []
        context.on("request", self._requested)
        context.on("response", self._answered)

    def is_waiting(self, observation: Observation) -> bool:
        return observation.status is None and monotonic() < observation.deadline

    def _requested(self, request: Request) -> None:
        body = (request.post_data_buffer or b"").decode(errors="replace")
        self.sent.append(f"{request.url}\0{body}".lower())
        for observation in self.observations.values():
            address = origin_of(request.url) + urlsplit(request.url).path
            if (request.method, address) == observation.wanted:
                observation.requests.add(request)

    def _answered(self, response: Response) -> None:
        for observation in filter(self.is_waiting, self.observations.values()):
            if response.request in observation.requests and _is_from(response, observation.page):
                observation.seen.append(response.status)


def origin_of(url: str) -> str:
    """Of a URL as the browser writes it."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


def _is_from(response: Response, page: Page) -> bool:
    # A service worker's request has no frame to ask for.
    with suppress(Error):
        return response.frame is page.main_frame
    return False
