"""What would mend a finding. A remedy holds no position, so a finding can move for free."""

from typing import NamedTuple

from trailblaze_lsp.text.wording import is_slip, may_be_sibling


class Respell(NamedTuple):
    """Replaces `old`, within the finding's span."""

    old: str
    new: str
    # Whether nothing else can have been meant.
    safe: bool = False


class Quote(NamedTuple):
    """Puts the YAML value that starts at the finding in quotes."""

    safe: bool = False


class EmptyArguments(NamedTuple):
    """Gives the call at the finding the arguments `{}`."""

    safe: bool = True


class AddKeys(NamedTuple):
    """Adds keys, each with a JSON value, to the map that the finding's key owns or begins."""

    entries: tuple[tuple[str, object], ...]
    is_owned: bool = True


class AddName(NamedTuple):
    """Adds a name to the list at `keys` in a YAML file, after `inherited` if there is none yet."""

    path: str
    keys: tuple[str, ...]
    name: str
    inherited: tuple[str, ...] = ()


class ListNames(NamedTuple):
    """Several additions that work only together."""

    title: str
    additions: tuple[AddName, ...]


class CreateTool(NamedTuple):
    """Writes the tool that the finding's call names, with its input inferred from that call."""

    path: str


Remedy = Respell | Quote | EmptyArguments | AddKeys | ListNames | CreateTool


def respelling(
    word: str, match: str | None, known: list[str], *, is_own: bool = True
) -> tuple[Respell, ...]:
    """Safe if the word is one slip from `match`, and from no other known word.

    A name that `is_own` to the author may instead be one that is yet to be defined.
    """
    if match is None:
        return ()
    is_sole = is_slip(word, match) and not any(is_slip(word, k) for k in known if k != match)
    return (Respell(word, match, safe=is_sole and not (is_own and may_be_sibling(word, match))),)
