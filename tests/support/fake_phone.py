"""The programs of a fake Android device with one app: a sign-in form, then a list of 30 rows.

It is run as `fake_phone.py PROGRAM ARGUMENT…` in the folder that holds its `state.json`.
"""

import json
import sys

APP = "com.example.shop"
PROGRAMS = ("input", "uiautomator", "pm", "am", "cmd", "dumpsys", "wm", "getprop", "screencap", "run-as")  # fmt: skip
FRESH = {
    "screen": "form",
    "fields": {"name": "", "pin": ""},
    "focus": None,
    "caret": 0,
    "keyboard": False,
    "scrolled": 0,
    "rotation": 0,
    "has_hints": True,
    # How many more dumps fail, and how many more show a spinner.
    "failing_dumps": 0,
    "loading_dumps": 0,
    "covered": False,
    "events": [],
}


def node(top, text="", name="", kind="TextView", children=(), **attributes):
    return {
        "text": text,
        "resource-id": name and f"{APP}:id/{name}",
        "class": f"android.widget.{kind}",
        "content-desc": "",
        "enabled": "true",
        "bounds": f"[0,{top}][1000,{top + 200}]",
        "children": children,
    } | attributes


def widgets(state):
    if state["screen"] == "home":
        return [node(0, "Home")]
    if state["screen"] == "list":
        tops = ((row, row * 200 - state["scrolled"]) for row in range(30))
        return [node(top, f"Row {row}", "row") for row, top in tops if 0 <= top < 2000]

    def field(top, name, shown, **more):
        focused = str(state["focus"] == name).lower()
        return node(top, shown, name, "EditText", hint=f"Your {name}", focused=focused, **more)

    return [
        node(0, "Total: $1,204.50", "total"),
        field(200, "name", state["fields"]["name"]),
        field(400, "pin", "•" * len(state["fields"]["pin"]), password="true"),
        node(600, "", "help", "ImageView", **{"content-desc": "Help"}),
        node(800, "", "card", "FrameLayout", [node(800, " Tea & cake ", "item")], unimportant=True),
        node(1600, "Sign in", "submit", "Button"),
        *[node(1000, "Loading")] * (state["loading_dumps"] > 0),
    ]


def as_xml(widget, state, compressed):
    inner = "".join(as_xml(child, state, compressed) for child in widget.pop("children"))
    if widget.pop("unimportant", False) and compressed:
        return inner
    hint = widget.pop("hint", "")
    widget |= {"hint": hint} if state["has_hints"] else {}
    escapes = str.maketrans({"&": "&amp;", "<": "&lt;", '"': "&quot;"})
    attributes = " ".join(f'{key}="{value.translate(escapes)}"' for key, value in widget.items())
    return f"<node {attributes}>{inner}</node>"


def dump(state, arguments):
    if state["failing_dumps"]:
        state["failing_dumps"] -= 1
        return "ERROR: could not get idle state."
    window = node(0, kind="FrameLayout", children=widgets(state), bounds="[0,0][1000,2000]")
    state["loading_dumps"] = max(state["loading_dumps"] - 1, 0)
    with open(arguments[-1].rpartition("/")[2], "w", encoding="utf-8") as file:
        file.write("<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>")
        tree = as_xml(window, state, "--compressed" in arguments)
        file.write(f'<hierarchy rotation="{state["rotation"]}">{tree}</hierarchy>')
    return f"UI hierchary dumped to: {arguments[-1]}"


def tap(state, y):
    if state["screen"] != "form" or (state["keyboard"] and y > 1200):
        return
    if name := {1: "name", 2: "pin"}.get(y // 200):
        state.update(focus=name, keyboard=True, caret=len(state["fields"][name]))
    elif y // 200 == 8:
        state.update(screen="list", focus=None)


def edit(state, typed="", back=0, forward=0):
    if name := state["focus"]:
        text, start = state["fields"][name], max(state["caret"] - back, 0)
        state["fields"][name] = text[:start] + typed + text[state["caret"] + forward :]
        state["caret"] = start + len(typed)


def press(state, code):
    if code == "4":
        state.update({"keyboard": False} if state["keyboard"] else {"screen": "home"})
    elif code == "123" and state["focus"]:
        state["caret"] = len(state["fields"][state["focus"]])
    else:
        edit(state, back=code == "67", forward=code == "112")


def answer(state, words):
    """The output. Raises `SystemExit` to fail."""
    match words:
        case ["uiautomator", "dump", *arguments]:
            return dump(state, arguments)
        case ["dumpsys", "input_method"]:
            return f"  mShowRequested=false mInputShown={str(state['keyboard']).lower()}"
        case ["dumpsys", "activity", "activities"]:
            front = "com.android.launcher" if state["screen"] == "home" or state["covered"] else APP
            return f"  topResumedActivity=ActivityRecord{{1 u0 {front}/.Main t5}}"
        case ["wm", "size"]:
            return "Physical size: 1440x2880\nOverride size: 1000x2000"
        case ["getprop", name]:
            return "1" * (state["is_emulator"] and name == "ro.boot.qemu")
        case ["pm", "list", "packages"]:
            return f"package:{APP}\npackage:com.android.launcher"
        case ["cmd", "package", "resolve-activity" | "query-activities", *_, app]:
            return f"priority=0\n{APP}/.Main" if app == APP else "No activity found"
        case ["screencap", "-p"]:
            sys.stdout.buffer.write(b"\x89PNG\r\n\x1a\n")
            return ""
    state["events"].append(words)
    match words:
        case ["input", "tap", _, y]:
            tap(state, int(y))
        case ["input", "swipe", _, y, _, to_y, _]:
            state["scrolled"] = min(max(state["scrolled"] + int(y) - int(to_y), 0), 4000)
        case ["input", "text", text] if text.isascii():
            edit(state, text.replace("%s", " "))
        case ["input", "keyevent", *codes]:
            for code in codes:
                press(state, code)
        case ["am", "force-stop", _]:
            state.update(screen="home", focus=None, keyboard=False)
        case ["pm", "clear", _]:
            state["fields"] = FRESH["fields"]
            return "Success"
        case ["am", "start", "-W", *_]:
            state["screen"] = state["screen"].replace("home", "form")
            return "Starting: Intent { }\nStatus: ok"
        case ["am", "start", *_, "-d", url]:
            return "" if url.startswith("shop:") else "Error: Activity not started, unable to resolve Intent"  # fmt: skip
        case ["pm", "grant", _, "android.permission.CAMERA"] | ["run-as", *_]:
            pass
        case _:
            raise SystemExit(f"Exception occurred while executing {words}")
    return ""


if __name__ == "__main__":
    with open("state.json") as saved:
        current = json.load(saved)
    sys.stdout.write(answer(current, sys.argv[1:]) + "\n" * (sys.argv[1] != "screencap"))
    with open("state.json", "w") as saved:
        json.dump(current, saved)
