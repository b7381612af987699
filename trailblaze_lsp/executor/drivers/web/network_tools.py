"""The `web_*` tools about requests, responses and cookies."""

import json
import re
from typing import Any
from urllib.parse import urlsplit

from trailblaze_lsp.executor.drivers.protocol import Arguments
from trailblaze_lsp.executor.drivers.web.tab import Tab
from trailblaze_lsp.executor.drivers.web.traffic import Observation, origin_of
from trailblaze_lsp.executor.memory import as_text
from trailblaze_lsp.executor.outcome import FailedError
from trailblaze_lsp.text.wording import counted, listed

_MOST_OBSERVATIONS = 8
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_NOT_LITERAL = re.compile(r"^(?!/)|[\s\0-\x1f?#*\\]|%(?:2[ef]|5c)|/\.\.?(?:/|$)", re.I)
_COOKIE_KEYS = ("url", "domain", "path", "expires", "httpOnly", "secure")


def assert_network_event(tab: Tab, arguments: Arguments) -> str:
    name, sent = arguments["eventName"], tab.traffic.sent
    if not name.strip():
        raise FailedError("`eventName` is blank")
    if not tab.poll(
        lambda: any(name.lower() in each for each in sent), arguments["timeoutMs"] / 1000
    ):
        raise FailedError(
            f"`{name}` is in no URL or body of the {counted(len(sent), 'request')} made"
        )
    return f"A request holds `{name}`"


def begin_observation(tab: Tab, arguments: Arguments) -> str:
    name, origin, path = arguments["observationId"], arguments["origin"], arguments["path"]
    statuses = range(arguments["statusMin"], arguments["statusMax"] + 1)
    here, traffic = urlsplit(tab.page.url), tab.traffic
    if not statuses:
        raise FailedError("`statusMin` is above `statusMax`")
    if origin != origin_of(tab.page.url):
        raise FailedError(f"`origin` must be exactly the page's, {origin_of(tab.page.url)}")
    if here.scheme != "https" and not (here.scheme == "http" and here.hostname in _LOOPBACK):
        raise FailedError("`origin` must be https, or http on localhost")
    if _NOT_LITERAL.search(path):
        raise FailedError("`path` must be literal and absolute, with no query, wildcard or `..`")
    if (earlier := traffic.observations.get(name)) and (
        earlier.status or traffic.is_waiting(earlier)
    ):
        raise FailedError(f"the observation `{name}` has already begun")
    if sum(map(traffic.is_waiting, traffic.observations.values())) >= _MOST_OBSERVATIONS:
        raise FailedError(f"at most {_MOST_OBSERVATIONS} observations can wait at once")
    deadline = tab.now() + arguments["timeoutMs"] / 1000
    traffic.observations[name] = Observation(
        tab.page, (arguments["method"], origin + path), statuses, deadline
    )
    return f"Watching for {arguments['method']} {origin}{path}"


def assert_observed(tab: Tab, arguments: Arguments) -> str:
    name = arguments["observationId"]
    observation = tab.traffic.observations.get(name)
    if observation is None or observation.page is not tab.page:
        raise FailedError(f"no observation `{name}` has begun on this page")
    while tab.traffic.is_waiting(observation):
        tab.pause(0.025)
    del tab.traffic.observations[name]
    wanted = " ".join(observation.wanted)
    if observation.status:
        return f"{wanted} was answered with {observation.status}"
    if observation.seen:
        raise FailedError(f"{wanted} was answered only with {listed(observation.seen, 'and')}")
    raise FailedError(f"{wanted} had no response in time")


def cancel_observation(tab: Tab, arguments: Arguments) -> str:
    tab.traffic.observations.pop(arguments["observationId"], None)
    return f"No longer watching for `{arguments['observationId']}`"


def get_storage_state(tab: Tab, _arguments: Arguments) -> str:
    return json.dumps(tab.page.context.storage_state(), ensure_ascii=False, separators=(",", ":"))


def apply_cookies(tab: Tab, arguments: Arguments) -> str:
    try:
        given = json.loads(arguments["cookiesJson"])
    except ValueError:
        given = None
    entries = given.get("cookies") if isinstance(given, dict) else given
    if not (isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)):
        raise FailedError("`cookiesJson` must be a JSON array of cookies, or a storage state")
    cookies = [_cookie(e) for e in entries if None not in (e.get("name"), e.get("value"))]
    tab.page.context.add_cookies(cookies)
    return f"Applied {counted(len(cookies), 'cookie')}"


def _cookie(entry: dict[str, Any]) -> Any:
    cookie = {key: entry[key] for key in _COOKIE_KEYS if entry.get(key) is not None}
    if (same_site := str(entry.get("sameSite") or "").title()) in ("Strict", "Lax", "None"):
        cookie["sameSite"] = same_site
    return cookie | {key: as_text(entry[key]) for key in ("name", "value")}
