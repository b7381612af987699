"""An `adb` executable whose devices are folders. A real `sh` parses what it is asked to run."""

import json
import shlex
import shutil
import sys
from pathlib import Path

from tests.support import fake_phone

_ADB = """#!/bin/sh
cd {folder}; PATH=/bin:/usr/bin
echo "$1 $2" >> calls
if [ "$1" = devices ]; then echo '* daemon started successfully'; echo 'List of devices attached'; exec cat devices; fi
[ "$1 $3" = '-s shell' ] || {{ echo 'adb: no serial given' >&2; exit 1; }}
grep -qx "$2\tdevice" devices || {{ echo "adb: device '$2' not found" >&2; exit 1; }}
cd "$2"; shift 3
PATH={folder}/programs exec /bin/sh -c "$*"
"""


class FakeAdb:
    def __init__(self, folder):
        self.folder = folder
        (programs := folder / "programs").mkdir(parents=True)
        _script(folder / "bin/adb", _ADB.format(folder=shlex.quote(str(folder))))
        phone = shlex.join([sys.executable, "-IS", fake_phone.__file__])
        for name in fake_phone.PROGRAMS:
            _script(programs / name, f'#!/bin/sh\nexec {phone} {name} "$@"\n')
        for name in ("cat", "rm"):
            # The device's files are in its folder.
            real = f'exec {shutil.which(name)} {"-f" * (name == "rm")} "./${{last##*/}}"'
            _script(programs / name, f"#!/bin/sh\nfor last; do :; done\n{real}\n")
        for name in ("sh", "base64"):
            (programs / name).symlink_to(shutil.which(name))
        self.attach()

    def attach(self, devices=None):
        """Replaces the list of devices. Those that were attached before keep their state."""
        devices = {"emulator-5554": "device"} if devices is None else devices
        lines = (f"{serial}\t{state}\n" for serial, state in devices.items())
        (self.folder / "devices").write_text("".join(lines))
        for serial in devices:
            if not (self.folder / serial).exists():
                (self.folder / serial).mkdir()
                state = fake_phone.FRESH | {"is_emulator": serial.startswith("emulator")}
                self._path(serial).write_text(json.dumps(state))

    def state(self, serial="emulator-5554"):
        return json.loads(self._path(serial).read_text())

    def set(self, serial="emulator-5554", **changes):
        self._path(serial).write_text(json.dumps(self.state(serial) | changes))

    @property
    def serials_used(self):
        lines = (self.folder / "calls").read_text().splitlines()
        return {line.removeprefix("-s ") for line in lines if not line.startswith("devices")}

    def _path(self, serial):
        return self.folder / serial / "state.json"


def _script(path: Path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
