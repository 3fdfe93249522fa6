"""Fixtures and rules for every test of the built programs. RCH_PREFIX names the tree under test."""
import os

import pytest

pytest.register_assert_rewrite("support", "hosts")

from support import tools  # noqa: E402
from support.sandbox import PREFIX, Sandbox  # noqa: E402


def pytest_addoption(parser):
    parser.addoption("--all-hosts", action="store_true", help="also run the tests marked slow_host")


def pytest_report_header():
    return f"programs under test: {PREFIX}"


def pytest_collection_modifyitems(config, items):
    if config.getoption("--all-hosts"):
        return
    slow = [item for item in items if item.get_closest_marker("slow_host")]
    config.hook.pytest_deselected(items=slow)
    items[:] = [item for item in items if item not in slow]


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


@pytest.fixture
def sandbox(tmp_path):
    """A scratch home and a cleared environment."""
    with Sandbox(tmp_path) as box:
        yield box


@pytest.fixture
def repo(sandbox):
    """A repository with one commit on main."""
    return sandbox.new_repo()


@pytest.fixture(scope="session")
def reftable_git():
    """The bin folder of a git that can make reftable repositories. See Sandbox.prepend_path."""
    return tools.reftable_git()
