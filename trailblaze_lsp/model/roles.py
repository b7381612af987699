"""What a value or a key names. Rules, completion and navigation all go by these marks."""

from enum import StrEnum
from typing import NamedTuple

from trailblaze_lsp.syntax.nodes import Scalar


class Names(StrEnum):
    """The first seven are spelt as in the framework data."""

    TOOL = "toolName"
    WAYPOINT = "waypointId"
    MEMORY_KEY = "memoryWrite"
    MEMBER = "deviceName"
    REGEX = "regex"
    SNAPSHOT_REF = "snapshotRef"
    # The key of a selector's block, such as `web`.
    DIALECT = "dialect"

    ARG = "arg"
    OWN_TOOL = "ownTool"
    TARGET = "target"
    TRAILMAP = "trailmap"
    TOOLSET = "toolset"
    CLASSIFIER = "classifier"
    # A classifier, or the name of a configuration.
    SLOT = "slot"
    # `IOS_HOST`, in trails.
    DRIVER_NAME = "driverName"
    # `ios-host` or `ios`, everywhere else.
    DRIVER_KEY = "driverKey"
    PLATFORM = "platform"
    KOTLIN_CLASS = "kotlinClass"
    RULE = "rule"
    # Paths, by the folder that they start from.
    PATH_IN_TRAILMAP = "pathInTrailmap"
    PATH_IN_CONFIG = "pathInConfig"
    PATH_IN_ROOT = "pathInRoot"
    PATH_BESIDE = "pathBeside"


class Mention(NamedTuple):
    role: str
    node: Scalar
