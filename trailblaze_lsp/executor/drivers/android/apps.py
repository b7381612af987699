"""The Android tools that start, stop and prepare apps, and the one that runs a command."""

import re

from trailblaze_lsp.executor.drivers.android.phone import Phone
from trailblaze_lsp.executor.drivers.protocol import Arguments
from trailblaze_lsp.executor.masking import REDACTED
from trailblaze_lsp.executor.outcome import FailedError, Success
from trailblaze_lsp.text.wording import counted

FOREGROUND_SECONDS = 5.0

# `am start -W` gives up on a large app's first frame long before Trailblaze does.
_SLOW_START_SECONDS = 60.0
_LAUNCH_SETTLE_SECONDS = 10.0
_COMMAND_SECONDS = 600.0
_LAUNCHER = ["-a", "android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER"]
_BROWSER = ["-a", "android.intent.action.VIEW", "-c", "android.intent.category.BROWSABLE"]
# What a tap on the app's icon sends, so that a running app comes back as it was.
_ICON_FLAGS = "0x10200000"
_PACKAGE = re.compile(r"[A-Za-z]\w*(?:\.\w+)*", re.A)
_CLEARS_DATA = re.compile(r"\b(?:pm|cmd\s+package)\s+(?:clear|uninstall)(?:\s|$)")


def launch_app(phone: Phone, arguments: Arguments) -> str:
    app, mode = _app(arguments), arguments["launchMode"]
    component = _launcher_of(phone, app)
    if mode == "REINSTALL":
        phone.allow_clearing(f"the data of {app}")
    if mode != "RESUME":
        force_stop(phone, arguments)
    if mode == "REINSTALL":
        clear_app_data(phone, arguments)
    # Unlike `openApp`, it passes with something else in front.
    _start(phone, app, component)
    return f"Launched {app} ({mode})"


def open_app(phone: Phone, arguments: Arguments) -> str:
    app = _app(arguments)
    if not _start(phone, app, _launcher_of(phone, app)):
        raise FailedError(f"`{app}` started, but something else is in front")
    return f"Opened {app}"


def open_url(phone: Phone, arguments: Arguments) -> str:
    _am_start(phone, [*_BROWSER, "-d", arguments["url"]])
    phone.settle()
    return f"Opened {arguments['url']}"


def force_stop(phone: Phone, arguments: Arguments) -> str:
    phone.adb.read(["am", "force-stop", app := _app(arguments)])
    return f"Stopped {app}"


def clear_app_data(phone: Phone, arguments: Arguments) -> str:
    app = _app(arguments)
    # Trailblaze does not look at the answer, so an app that is not there is no failure.
    if app not in phone.installed_apps():
        return f"{app} is not installed, so it has no data"
    phone.allow_clearing(f"the data of {app}")
    phone.adb.read(["pm", "clear", app])
    return f"Cleared the data of {app}"


def grant_permissions(phone: Phone, arguments: Arguments) -> str:
    """Trails list more than an app declares, so a refusal is only logged."""
    app, granted = _app(arguments), 0
    for permission in arguments["permissions"]:
        if not _PACKAGE.fullmatch(permission):
            raise FailedError(f"`{permission}` is not the name of a permission")
        if phone.adb.shell(["pm", "grant", app, permission]).code:
            phone.context.log(f"the device did not grant {permission} to {app}")
        else:
            granted += 1
    return f"Granted {counted(granted, 'permission')} to {app}"


def list_installed_apps(phone: Phone, _arguments: Arguments) -> Success:
    apps = phone.installed_apps()
    return Success(f"{counted(len(apps), 'app')} installed", {"appIds": apps})


def adb_shell(phone: Phone, arguments: Arguments) -> str:
    command, hidden, masker = arguments["command"], arguments["secrets"] or [], phone.context.masker
    masker.add(hidden)
    if _CLEARS_DATA.search(line := " ".join(command)):
        phone.allow_clearing(f"app data with `{masker.mask(line)}`")
    prefix = [] if arguments["runAs"] is None else ["run-as", arguments["runAs"]]
    code, output = phone.adb.shell([*prefix, *command], seconds=_COMMAND_SECONDS)
    output = masker.redact(output, hidden, REDACTED)
    if code:
        raise FailedError(f"the command exited with {code}: {line}\n{output}".rstrip())
    return output


def wait(phone: Phone, arguments: Arguments) -> str:
    phone.settle(arguments["timeToWaitInSeconds"])
    return "Waited for the screen to rest"


def _app(arguments: Arguments) -> str:
    """Quoting would not keep a word that starts with `-` from being an option."""
    if not _PACKAGE.fullmatch(app := str(arguments["appId"])):
        raise FailedError(f"`{app}` is not an Android package name")
    return app


def _launcher_of(phone: Phone, app: str) -> str:
    # An app with several launcher activities resolves to the system's chooser.
    for query in ("resolve-activity", "query-activities"):
        output = phone.adb.read(["cmd", "package", query, "--brief", *_LAUNCHER, app])
        if component := next((word for word in output.split() if word.startswith(f"{app}/")), None):
            return component
    raise FailedError(f"`{app}` is not installed on `{phone.instance_id}`, or has no launcher icon")


def _start(phone: Phone, app: str, component: str) -> bool:
    """Says whether it came to the front."""
    output = _am_start(phone, ["-W", *_LAUNCHER, "-f", _ICON_FLAGS, "-n", component])
    if not (status := re.search(r"^Status: (ok|timeout)", output, re.M)):
        raise FailedError(f"`{app}` did not start: {output}")
    in_front = re.compile(rf"ResumedActivity\b.* {re.escape(app)}/")
    is_in_front = phone.poll(
        lambda: bool(in_front.search(phone.adb.read(["dumpsys", "activity", "activities"]))),
        FOREGROUND_SECONDS if status[1] == "ok" else _SLOW_START_SECONDS,
    )
    phone.settle(_LAUNCH_SETTLE_SECONDS)
    return is_in_front


def _am_start(phone: Phone, options: list[str]) -> str:
    code, output = phone.adb.shell(["am", "start", *options])
    # Older versions exit with 0 whatever happens.
    if (error := re.search(r"^Error\b.*", output, re.M)) or code:
        raise FailedError(f"the device did not open it: {error[0] if error else output}")
    return output
