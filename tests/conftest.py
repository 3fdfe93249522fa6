"""Fixtures and rules for every test of the built programs. RCH_PREFIX names the tree under test."""
import os
import shutil

import pytest

pytest.register_assert_rewrite("support", "hosts")

from support import left_out, tools, wine  # noqa: E402
from support.sandbox import PREFIX, Sandbox  # noqa: E402


def pytest_addoption(parser):
    parser.addoption("--all-hosts", action="store_true", help="also run the tests marked slow_host")
    parser.addoption("--emulated", action="store_true", help="leave out the tests that cannot run under qemu-user")
    parser.addoption("--wine", action="store_true", help="run the Windows zip, on the tests that suit it")


def pytest_report_header():
    return f"programs under test: {PREFIX}"


def reasons(config):
    return left_out.here(config.getoption("--emulated"), config.getoption("--wine"))


def is_left_out(config, item):
    return bool(item.get_closest_marker("slow_host") and not config.getoption("--all-hosts")
                or not left_out.suits(item.nodeid, config.getoption("--wine"))
                or left_out.covers(reasons(config), item))


def pytest_collection_modifyitems(config, items):
    config.hook.pytest_deselected(items=[item for item in items if is_left_out(config, item)])
    items[:] = [item for item in items if not is_left_out(config, item)]


def pytest_terminal_summary(terminalreporter, config):
    for reason, starts in reasons(config).items():
        terminalreporter.line(f"LEFT OUT {', '.join(starts)}: {reason}")


def refuse_skip_in_ci(report):
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"CI allows no skipped test: {report.longrepr}"


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    refuse_skip_in_ci((yield).get_result())


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report():
    refuse_skip_in_ci((yield).get_result())


@pytest.fixture(scope="session", autouse=True)
def sandbox_class(pytestconfig):
    if pytestconfig.getoption("--wine"):
        with wine.running():
            yield wine.WineSandbox
    else:
        yield Sandbox


@pytest.fixture
def sandbox(tmp_path, sandbox_class):
    """A scratch home and a cleared environment."""
    with sandbox_class(tmp_path) as box:
        yield box


@pytest.fixture
def repo(sandbox):
    """A repository with one commit on main."""
    return sandbox.new_repo()


@pytest.fixture
def strace(sandbox):
    """Words that go before strace's options and a command. It writes to `trace` in the sandbox's root."""
    return shutil.which("strace"), "-o", sandbox.root / "trace"


@pytest.fixture(scope="session")
def reftable_git():
    """The bin folder of a git that can make reftable repositories. See Sandbox.prepend_path."""
    return tools.reftable_git()
