"""Nothing is lost to parallel hooks, a kill, a full disk, a read-only folder or damaged state."""
import json
import os
import re
import shutil
import subprocess
from collections import Counter

import pytest

from e2e.work import ERROR, GOAL, bug_fix, errors, handoffs, init, missing_facts, next_brief, state
from support.sandbox import snapshot, write

HAND_WRITTEN = "\n## Our own section\n\nEvery byte of this\tstays.  \n"
CHANGING_CALLS = "openat,mkdir,mkdirat,write,pwrite64,fchown,fchmod,fsync,rename,renameat,renameat2,unlink,unlinkat"


@pytest.fixture
def shared(sandbox, repo):
    memory = init(sandbox, repo) / "specs/README.md"
    memory.write_text(memory.read_text() + HAND_WRITTEN)
    return repo


def test_32_hooks_at_once_keep_every_handoff(sandbox, shared):
    sessions = [bug_fix(sandbox, shared, f"{GOAL}, number {number};") for number in range(32)]
    hooks = [sandbox.spawn(sandbox.hook_path("pre-compact"), env=session.env, stdin=subprocess.PIPE,
                           stdout=subprocess.DEVNULL) for session in sessions]
    for hook, session in zip(hooks, sessions):
        hook.stdin.write(json.dumps(session.payload("PreCompact")).encode())
        hook.stdin.close()
    assert [hook.wait(120) for hook in hooks] == [0] * 32
    numbers = [int(re.search(r"number (\d+);", path.read_text())[1]) for path in handoffs(shared)]
    assert sorted(numbers) == list(range(32))
    assert (shared / "specs/README.md").read_text().endswith(HAND_WRITTEN)
    assert len(json.loads(sandbox.cli("handoff", "list", "--json", cwd=shared).stdout)["handoffs"]) == 32


@pytest.mark.parametrize("fault", ["signal=KILL", "error=ENOSPC"])
def test_a_fault_at_any_system_call_leaves_the_old_file_or_the_new(sandbox, strace, shared, fault):
    session = bug_fix(sandbox, shared)
    session.pre_compact()
    session.reply("Next step: the newer step.")
    (handoff,) = handoffs(shared)
    memory, trace, copy = shared / "specs/README.md", sandbox.root / "trace", sandbox.root / "copy"
    old = {path: path.read_text() for path in (memory, handoff)}
    folders = {"specs": shared / "specs", "state": state(shared)}
    for name, folder in folders.items():
        shutil.copytree(folder, copy / name)

    def traced(*options):
        for name, folder in folders.items():
            shutil.rmtree(folder)
            shutil.copytree(copy / name, folder)
        return sandbox.run(*strace, *options, sandbox.hook_path("pre-compact"), cwd=shared,
                           env=session.env, input=json.dumps(session.payload("PreCompact")), check=False)

    def undated(text):
        return re.sub(r"\d\d:\d\d(:\d\d)?|\(handoffs/.*?\)", "", text)

    traced("-e", "trace=" + ",".join("?" + call for call in CHANGING_CALLS.split(",")))
    calls = Counter(re.findall(r"^(\w+)\(", trace.read_text(), re.MULTILINE))
    opens = re.findall(r"^openat\(.*", trace.read_text(), re.MULTILINE)
    new = {path: undated(path.read_text()) for path in old}
    assert calls["fsync"] >= 2 and all("the newer step" in text for text in new.values())

    for call, count in calls.items():
        for nth in range(1, count + 1):
            if call == "openat" and fault != "signal=KILL" and "O_CREAT" not in opens[nth - 1]:
                continue  # A full disk can still be read.
            result = traced("-e", f"inject={call}:{fault}:when={nth}{'+' if call == 'write' else ''}")
            assert result.returncode == 0 or fault == "signal=KILL"
            for path, text in old.items():
                assert path.read_text() == text or undated(path.read_text()) == new[path], (call, nth)
            session.fire("prompt", "UserPromptSubmit", prompt="x")
            assert list(shared.rglob("*.tmp")) == [], (call, nth)
            assert "the newer step" in session.start("compact"), (call, nth)


@pytest.mark.parametrize("folder", ["specs", ".git/repo-context-hooks"])
def test_a_read_only_folder_changes_nothing_and_still_gives_a_brief(sandbox, shared, folder):
    session = bug_fix(sandbox, shared)
    before = snapshot(shared / folder)
    locked = [shared / folder, *(shared / folder).rglob("*")]
    for path in locked:
        path.chmod(0o500)
    # Root ignores modes until it gives up its capabilities.
    as_a_user = [shutil.which("setpriv"), "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
    outputs = [sandbox.run(*as_a_user, sandbox.hook_path(hook), env=session.env,
                           input=json.dumps(session.payload(event, source="compact"))).stdout
               for hook, event in (("pre-compact", "PreCompact"), ("session-start", "SessionStart"))]
    for path in locked:
        path.chmod(0o700)
    assert snapshot(shared / folder) == before and missing_facts(outputs[1]) == []
    assert any("Permission denied" in error for error in errors(state(shared)) + errors(sandbox.home))


def test_doctor_names_a_drive_that_has_no_locks(sandbox, repo, strace):
    sandbox.cli("install", "--platform", "claude")
    session = bug_fix(sandbox, repo)
    sandbox.run(*strace, "-e", "inject=fcntl:error=ENOLCK", sandbox.hook_path("stop"), env=session.env,
                input=json.dumps(session.payload("Stop")))
    assert "a drive that has no file locks" in sandbox.cli("doctor", cwd=repo, check=False).stdout


@pytest.mark.parametrize("pattern", ["sessions/*.json", "roster.json", "catalog-*.json"])
def test_damaged_state_is_reported_and_rebuilt(sandbox, shared, pattern):
    session = bug_fix(sandbox, shared)
    session.compact()
    session.end()
    (file,) = state(shared).glob(pattern)
    file.write_bytes(file.read_bytes()[:-20])
    assert "damaged local state" in sandbox.cli("doctor", cwd=shared, check=False).stdout
    assert missing_facts(next_brief(sandbox, shared)) == []
    report = sandbox.cli("doctor", cwd=shared, check=False).stdout
    assert "damaged local state" not in report and "being rebuilt" in report


def test_what_a_newer_release_wrote_is_left_alone(sandbox, shared):
    session = bug_fix(sandbox, shared)
    session.compact()
    newer = {path: b'{"version":2}' for path in state(shared).rglob("*.json")}
    newer[handoffs(shared)[0]] = handoffs(shared)[0].read_bytes().replace(b"version = 1", b"version = 2")
    for path, content in newer.items():
        write(path, content)
    assert ERROR in session.edit("more.py").compact()
    session.end()
    assert "newer release" in sandbox.cli("doctor", "--fix", cwd=shared, check=False).stdout
    assert {path: path.read_bytes() for path in newer} == newer


def test_a_write_keeps_the_files_mode_and_link(sandbox, shared):
    real = shared / "docs/memory.md"
    real.parent.mkdir()
    (shared / "specs/README.md").rename(real)
    real.chmod(0o640)
    (shared / "specs/README.md").symlink_to("../docs/memory.md")
    bug_fix(sandbox, shared).end()
    assert GOAL in real.read_text() and real.stat().st_mode & 0o777 == 0o640
    assert (shared / "specs/README.md").is_symlink()
