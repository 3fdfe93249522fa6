"""What all commands share: help, the version and usage errors; and `platforms`."""
import json
import re

import pytest


def test_help_starts_with_a_newcomers_commands_and_each_has_examples(sandbox):
    text = sandbox.cli("--help").stdout
    names = re.findall(r"^  ([a-z]+)  ", text, re.MULTILINE)
    assert names[0] == "install" and names.index("doctor") < names.index("uninstall")
    for name in names:
        assert f"\n  repo-context-hooks {name}" in sandbox.cli(name, "--help").stdout


def test_version(sandbox):
    assert re.fullmatch(r"repo-context-hooks \d+\.\d+\.\d+ \(.+\)\n", sandbox.cli("--version").stdout)


@pytest.mark.parametrize("args, complaint", [
    ([], "Usage:"),
    (["instal"], "instal"),
    (["install", "--nope"], "--nope"),
    (["install", "--platform"], "--platform"),
    (["install", "--platform", "emacs"], "'emacs' is not one of claude"),
    (["install", "--dry-run", "--force"], "excludes"),
    (["doctor", "--platform", "claude", "--all-platforms"], "excludes"),
])
def test_usage_errors_exit_2(sandbox, args, complaint):
    result = sandbox.cli(*args, check=False)
    assert result.returncode == 2 and complaint in result.stderr


@pytest.mark.parametrize("args, env, complaint", [
    (["--repo-root", "nowhere"], {}, "nowhere: no such folder"),
    ([], {"HOME": None}, "HOME is not set"),
    ([], {"CLAUDE_CONFIG_DIR": "~/x"}, "CLAUDE_CONFIG_DIR is '~/x'"),
])
def test_failures_exit_1(sandbox, args, env, complaint):
    result = sandbox.cli("install", *args, env=env, check=False)
    assert result.returncode == 1 and complaint in result.stderr


def test_platforms(sandbox):
    rows = [line.split("\t") for line in sandbox.cli("platforms").stdout.splitlines()]
    listed = json.loads(sandbox.cli("platforms", "--json").stdout)["platforms"]
    assert rows[0][:2] == ["claude", "native"] and {len(row) for row in rows} == {4}
    assert [row[0] for row in rows] == [platform["id"] for platform in listed]
    for platform in listed:
        assert all(platform[key] for key in ("display_name", "install_surfaces", "saves", "restores", "proof"))
