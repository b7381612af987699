"""Tells where the emulated shell falls short of a real machine, which a script would not show."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from bashkit import Bash, BashError

# Where a script's errors go in place of /dev/null.
DISCARDED = "/dev/.discarded"

# After these the script goes on. An option that bashkit does not know may exist elsewhere.
_COMPLAINT = re.compile(
    r"^(?:\S+: line \d+: .+: command not found"
    r"|\w+: .*(?: exceeded; output truncated|network access not configured"
    r"|realfs is mounted readonly|(?:invalid|unrecognized|unknown|unsupported) option"
    r"|not (?:yet implemented|supported|available)\b.*(?:[Bb]ashkit|virtual|VFS|this context)).*)",
    re.MULTILINE,
)
_DISCARD = re.compile(r"&> */dev/null\b|> */dev/null +2>&1|(?P<errors_only>2> */dev/null\b)")
_SHELLS = ("sh", "bash")
_NETWORK = ("curl", "wget", "http")
_SOCKETS = ("/dev/tcp/", "/dev/udp/")
_LOOK_UPS = ("which", "type", "hash", "command")
_PROGRAM_FOLDERS = ("/bin", "/sbin", "/usr", "/opt")


def complaint_in(output: str) -> str | None:
    found = _COMPLAINT.search(output)
    return found[0] if found else None


def keeping_errors(argv: tuple[str, ...], shell: Bash) -> tuple[str, ...]:
    """The command, with the errors that its shell line throws away sent to `DISCARDED`."""
    if not (at := _line_index(argv)):
        return argv
    line, count = _DISCARD.subn(
        lambda found: f"{'' if found['errors_only'] else '>/dev/null '}2>>{DISCARDED}", argv[at]
    )
    with suppress(BashError):
        # Otherwise one of them was text, and no redirection.
        if count == sum(each.path == DISCARDED for each in shell.analyze(line).redirects):
            return (*argv[:at], line, *argv[at + 1 :])
    return argv


class Gaps:
    """Reads a command before it runs, with the scripts that it starts."""

    def __init__(self, shell: Bash, cwd: str) -> None:
        self._shell, self._cwd = shell, cwd
        self._known = set(shell.capabilities().builtins)
        self._read: set[str] = set()

    def in_command(self, argv: Sequence[str | None]) -> Iterator[str]:
        """None stands for a word that is computed."""
        if not (program := argv[0]):
            return
        name = posixpath.basename(program)
        words = [word for word in argv[1:] if word and not word.startswith("-")]
        if name in _NETWORK:
            yield f"network for `{name}`"
        elif "/" in program or name not in self._known:
            yield from self._in_program(program)
        if name in _LOOK_UPS:
            for word in words[: 1 if name == "command" else None]:
                yield from self._in_program(word)
        elif at := _line_index(argv):
            yield from self._in_script(argv[at] or "")
        elif name == "eval":
            yield from self._in_script(" ".join(words))
        elif name in (*_SHELLS, "source", ".") and words:
            yield from self._in_script(self._text_of(words[0]))

    def _in_program(self, program: str) -> Iterator[str]:
        if "/" not in program:
            yield from [f"`{program}`"] * (program not in self._known)
        elif not self._shell.exists(posixpath.join(self._cwd, program)):
            # Elsewhere the script may yet write it.
            yield from [f"`{program}`"] * program.startswith(_PROGRAM_FOLDERS)
        elif not program.startswith(_PROGRAM_FOLDERS):
            text = self._text_of(program)
            first_line = re.match(r"#! *(?:\S*/env +(?:-\S+ +)*)?(?:\S*/)?(\S+)", text)
            if first_line and first_line[1] not in _SHELLS:
                yield f"`{first_line[1]}`"
            else:
                yield from self._in_script(text)

    def _in_script(self, text: str) -> Iterator[str]:
        if text in self._read:
            return
        self._read.add(text)
        # The shell itself reports bad syntax.
        with suppress(BashError):
            script = self._shell.analyze(text)
            self._known.update(script.functions)
            if any((each.path or "").startswith(_SOCKETS) for each in script.redirects):
                yield "network"
            for command in script.commands:
                yield from self.in_command([command.name, *command.args])

    def _text_of(self, path: str) -> str:
        with suppress(BashError, RuntimeError):
            return self._shell.read_file(posixpath.join(self._cwd, path))
        return ""


def _line_index(argv: Sequence[str | None]) -> int | None:
    """Where the line stands in a command such as `sh -ec <line>`."""
    if posixpath.basename(argv[0] or "") not in _SHELLS:
        return None
    flags = enumerate(argv[1:-1], start=2)
    return next((at for at, word in flags if re.fullmatch(r"-[a-z]*c[a-z]*", word or "")), None)
