import os
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from trailblaze_lsp.executor.client import Worker
from trailblaze_lsp.executor.messages import Status, TrailRequest

pytest.register_assert_rewrite("tests.support")

from tests.support.checks import Run  # noqa: E402
from tests.support.fake_adb import FakeAdb  # noqa: E402
from tests.support.fixture import Fixture  # noqa: E402

REPOSITORY = Path(__file__).parent.parent


def lacks_program(reason):
    """CI installs every program, so there a missing one is a failure."""
    (pytest.fail if os.environ.get("TRAILBLAZE_LSP_REQUIRE_PROGRAMS") else pytest.skip)(reason)


@pytest.fixture(scope="session", autouse=True)
def _no_chosen_workspace():
    os.environ.pop("TRAILBLAZE_CONFIG_DIR", None)


@pytest.fixture
def files(tmp_path):
    return Fixture(tmp_path)


@pytest.fixture
def example(tmp_path):
    """A copy of the example workspace."""
    return Path(shutil.copytree(REPOSITORY / "examples/shop", tmp_path / "shop"))


@pytest.fixture(scope="session")
def worker():
    with closing(Worker()) as started:
        yield started


@pytest.fixture
def run(files, worker):
    """Adds files, then replays a.trail.yaml in a real worker."""

    def run(*sources, step=None, using=worker, ask=lambda _: None, **options):
        files.add(*sources)
        events = []
        path = str(files.path("a.trail.yaml"))
        options = {"first": step, "last": step} | options
        request = TrailRequest(path=path, cwd=str(files.root), **options)
        return Run(using.run(request, events.append, ask), events)

    return run


@pytest.fixture(scope="session")
def browser(worker, tmp_path_factory):
    """Asks the product itself whether it finds a browser."""
    folder = tmp_path_factory.mktemp("probe")
    path = folder / "trail.yaml"
    path.write_text("trail: [{step: a, recording: {web: [web_navigate: {url: trail.html}]}}]")
    (folder / "trail.html").write_text("")
    report = worker.run(TrailRequest(path=str(path), cwd=str(folder)), lambda _: None)
    if report.status is Status.UNSUPPORTED and "install" in report.message:
        lacks_program(report.message)
    assert report.status is Status.PASSED, report.message


@pytest.fixture(scope="session")
def virtual_display():
    """Its name, as `DISPLAY` takes it."""
    if not shutil.which("Xvfb"):
        lacks_program("Xvfb is not installed")
    with subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as xvfb:
        yield f":{xvfb.stdout.readline().strip()}"
        xvfb.terminate()


@pytest.fixture
def display(browser, virtual_display, monkeypatch):
    """Lets the product show a browser."""
    monkeypatch.setenv("DISPLAY", virtual_display)


@pytest.fixture
def adb(tmp_path_factory, monkeypatch):
    """A fake one on PATH, with one emulator."""
    if os.name == "nt":
        pytest.skip("the fake adb is a shell script")
    fake = FakeAdb(tmp_path_factory.mktemp("phone") / "adb")
    monkeypatch.setenv("PATH", str(fake.folder / "bin"), prepend=os.pathsep)
    monkeypatch.delenv("ANDROID_SERIAL", raising=False)
    return fake


@pytest.fixture(scope="session")
def git():
    if not shutil.which("git"):
        lacks_program("git is not installed")


@pytest.fixture(scope="session")
def node_modules():
    """What `make programs` installs."""
    folder = REPOSITORY / "tests/programs/node_modules"
    if not (folder / ".installed").exists():
        lacks_program("run `make programs`, which needs npm")
    return folder


@pytest.fixture
def bun(files, node_modules):
    """Names the real bun in the workspace's settings."""
    program = node_modules / ".bin/bun"
    files.write("trailblaze-lsp.yaml", f"scripts: {{bun: '{program}', timeout_seconds: 20}}\n")
    return program


@pytest.fixture(scope="session")
def shared():
    folder = REPOSITORY.parent / "shared"
    if not (folder / "upstream").is_dir():
        pytest.skip("there is no ../shared/upstream")
    return folder


@pytest.fixture(scope="session")
def upstream():
    if not os.environ.get("TRAILBLAZE_UPSTREAM"):
        pytest.skip("TRAILBLAZE_UPSTREAM names no checkout of block/trailblaze")
    return Path(os.environ["TRAILBLAZE_UPSTREAM"]).absolute()
