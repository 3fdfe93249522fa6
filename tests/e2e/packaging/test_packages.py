"""The .tar.gz and the .deb, unpacked away from the checkout and run with no compiler on PATH."""
import json
import os
import re
import shutil

import pytest

from support import tools
from support.sandbox import INSTALLED, ROOT, snapshot, write

SYSTEM = {"PATH": f"{os.defpath}:/usr/sbin:/sbin"}  # For the programs that unpack; ours never get it.


@pytest.fixture
def unpack(sandbox, packages):
    """Unpacks the package with that suffix into a folder, and makes that the sandbox's programs."""
    sandbox.env["PATH"] = str(sandbox.bin)

    def unpack(suffix=".gz", name="my tools"):
        folder = sandbox.root / name
        folder.mkdir(exist_ok=True)
        if suffix == ".deb":
            sandbox.run("dpkg-deb", "--extract", packages[suffix], folder, env=SYSTEM)
        else:
            sandbox.run("tar", "-xzf", packages[suffix], "-C", folder, env=SYSTEM)
        (sandbox.prefix,) = folder.iterdir()
        return sandbox.prefix

    return unpack


def wiring(sandbox):
    return {host: snapshot(sandbox.home / host) for host in (".claude", ".codex")}


def install_through(sandbox, program):
    sandbox.run(program, "install", "--platform", "claude", "--platform", "codex", "--mcp")
    return wiring(sandbox)


@pytest.mark.parametrize("suffix", [".gz", ".deb"])
def test_a_package_installs_verifies_and_upgrades_in_place(sandbox, repo, unpack, suffix):
    prefix = unpack(suffix)
    files = {name.replace("vendor-completions", "site-functions") for name in snapshot(prefix)}
    assert {name for name in files if not re.search("^share/doc/|plugin/", name)} == set(INSTALLED)
    assert "share/doc/repo-context-hooks/copyright" in files
    assert b"Redistribution" in (prefix / "share/doc/repo-context-hooks/licences/libzstd").read_bytes()
    notices = [file.read_bytes() for file in (prefix / "share/doc/repo-context-hooks/licences").iterdir()]
    assert len(notices) >= 12
    if shutil.which("dpkg"):
        for linked_in in (b"GNU C Library", b"GCC RUNTIME LIBRARY EXCEPTION"):
            assert any(linked_in in notice for notice in notices)
    manifest = json.loads((prefix / "share/repo-context-hooks/plugin/.claude-plugin/plugin.json").read_text())
    assert manifest["version"] == sandbox.cli("--version").stdout.split()[1]
    assert snapshot(prefix / "share/repo-context-hooks/plugin/skills") == snapshot(ROOT / "plugin/skills") != {}
    assert not any(shutil.which(name, path=sandbox.env["PATH"]) for name in ("cc", "c++", "cmake"))

    before = install_through(sandbox, prefix / "bin/repo-context-hooks")
    assert str(prefix / "libexec").encode() in before[".claude"]["settings.json"]
    assert "claude: healthy" in sandbox.cli("verify").stdout
    sandbox.cli("init", cwd=repo)
    assert json.loads(sandbox.cli("doctor", "--json", cwd=repo).stdout)["ok"]

    assert unpack(suffix) == prefix and not re.search(r"\d", prefix.name)
    sandbox.cli("verify")
    assert install_through(sandbox, prefix / "bin/repo-context-hooks") == before


def test_a_link_or_an_alias_wires_the_same_commands(sandbox, unpack):
    prefix = unpack()
    before = install_through(sandbox, prefix / "bin/repo-context-hooks")
    (sandbox.bin / "rch").symlink_to(prefix / "bin/repo-context-hooks")
    (sandbox.home / "linked").symlink_to(prefix)
    sandbox.run(prefix / "share/repo-context-hooks/aliases.sh", "add", env=SYSTEM)
    for program in ("rch", "linked/bin/repo-context-hooks", prefix / "bin/repohandoff", prefix / "bin/graphify"):
        assert install_through(sandbox, program) == before


def test_a_link_to_a_releases_own_folder_outlasts_that_folder(sandbox, unpack):
    version = sandbox.cli("--version").stdout.split()[1]
    current = sandbox.home / "current"
    old = unpack(name=f"rch-{version}")
    current.symlink_to(old)
    (sandbox.bin / "rch").symlink_to(current / "bin/repo-context-hooks")
    before = install_through(sandbox, "rch")

    shutil.rmtree(old)
    current.unlink()
    current.symlink_to(unpack(name=f"rch-{version}-rebuilt"))
    sandbox.run("rch", "verify")
    assert install_through(sandbox, "rch") == before


def test_aliases_replace_the_python_tools_and_spare_other_programs(sandbox, unpack):
    prefix = unpack()
    script = prefix / "share/repo-context-hooks/aliases.sh"
    write(prefix / "bin/repohandoff", "#!/usr/bin/python3\nfrom repo_context_hooks.cli import main\n")
    write(sandbox.bin / "graphify", "#!/bin/sh\n").chmod(0o755)
    result = sandbox.run(script, "add", env={"PATH": f"{sandbox.bin}:{os.defpath}"})
    assert "graphify belongs to another program" in result.stdout and not (prefix / "bin/graphify").exists()
    assert sandbox.run(prefix / "bin/repohandoff", "--version").stdout == sandbox.cli("--version").stdout


def test_the_command_needs_no_library_and_the_deb_no_package(sandbox, unpack, packages):
    assert "NEEDED" in tools.output("objdump", "--private-headers", shutil.which("env"))
    headers = tools.output("objdump", "--private-headers", unpack(".deb") / "bin/repo-context-hooks")
    assert "NEEDED" not in headers and "INTERP" not in headers
    assert tools.output("dpkg-deb", "--field", packages[".deb"], "Depends") == ""


def test_dpkg_installs_upgrades_and_removes_it_beside_another_graphify(sandbox, packages):
    root = sandbox.root / "system"
    write(root / "var/lib/dpkg/status", "")
    theirs = write(root / "usr/bin/graphify", "another package's")

    def dpkg(*args):
        sandbox.run("dpkg", f"--root={root}", f"--log={sandbox.root / 'dpkg.log'}",
                    "--force-depends,not-root,script-chrootless", *args, env=SYSTEM)

    dpkg("--install", packages[".deb"])
    before = install_through(sandbox, root / "usr/bin/repohandoff")
    assert (root / "usr/share/zsh/vendor-completions/_repo-context-hooks").exists()
    dpkg("--install", packages[".deb"])
    assert install_through(sandbox, root / "usr/bin/repohandoff") == before
    dpkg("--remove", "repo-context-hooks")
    assert list((root / "usr/bin").iterdir()) == [theirs] and theirs.read_text() == "another package's"
