"""Proposals: what is shown is what is done, to every file or to none, once."""
import hashlib
import json
import re
import shutil
import signal
import subprocess
from collections import Counter

import pytest

from e2e.work import state, stored_text
from support.sandbox import snapshot, write

RULES = "# Rules\n\n- Keep it small.\n"
MORE_RULES = RULES + "- Test it.\n"
PASSWORD_URL = "mongodb+srv://app:" + "hunter2pw@db.example/x"
CHANGING_CALLS = "openat,mkdir,mkdirat,write,fsync,rename,renameat,renameat2,unlink,unlinkat"


@pytest.fixture
def project(sandbox):
    return sandbox.new_repo(files={"AGENTS.md": RULES, "specs/old.md": "old\n", "main.py": "pass\n"})


def create(sandbox, folder, files, **options):
    request = json.dumps({"title": "A change", "files": files})
    return sandbox.cli("proposal", "create", "--json", cwd=folder, input=request, **options)


def propose(sandbox, folder, files):
    return json.loads(create(sandbox, folder, files).stdout)["id"]


def report(sandbox, folder, *words):
    return json.loads(sandbox.cli(*words, "--json", cwd=folder).stdout)


def refusal(sandbox, folder, *words, status=1, **options):
    before = snapshot(folder)
    result = sandbox.cli(*words, cwd=folder, check=False, **options)
    assert (result.returncode, snapshot(folder)) == (status, before)
    return result.stderr


def test_a_proposal_is_shown_applied_once_and_leaves_a_receipt(sandbox, project):
    draft = write(sandbox.root / "draft.md", MORE_RULES)
    before = snapshot(project)
    made = sandbox.cli("proposal", "create", "--title", "Ask for tests", "--reason", "Two bugs", "--file",
                       f"./AGENTS.md={draft}", "--file", "agent_docs/a b.md=-", "--remove", "specs/old.md",
                       cwd=project, input="new\n")
    (listed,) = report(sandbox, project, "proposal", "list")["proposals"]
    assert listed["id"] in made.stdout and snapshot(project) == before
    assert listed["files"][0] == {"action": "update", "path": "AGENTS.md",
                                  "base": hashlib.sha256(RULES.encode()).hexdigest()}
    shown = sandbox.cli("proposal", "show", listed["id"][:4], cwd=project).stdout
    assert "Two bugs" in shown and "+- Test it.\n" in shown and "-old\n" in shown

    sandbox.cli("proposal", "apply", listed["id"], cwd=project)
    assert snapshot(project) == {"AGENTS.md": MORE_RULES.encode(), "agent_docs/a b.md": b"new\n", "main.py": b"pass\n"}
    assert report(sandbox, project, "proposal", "list")["proposals"] == []
    (receipt,) = report(sandbox, project, "history")["receipts"]
    assert receipt["seal"].startswith(listed["id"]) and receipt["commit"] == sandbox.git(project, "rev-parse", "HEAD")
    assert receipt["files"][0]["after"] == hashlib.sha256(MORE_RULES.encode()).hexdigest()

    sandbox.git(project, "checkout", "--", ".")
    shutil.rmtree(project / "agent_docs")
    assert "applied already" in refusal(sandbox, project, "proposal", "apply", listed["id"])


def test_history_is_filtered_by_file_or_folder(sandbox, project):
    ids = []
    for name in ("AGENTS.md", "specs/old.md", "specs/older.md"):
        ids.append(propose(sandbox, project, {name: "new\n"}))
        sandbox.cli("proposal", "apply", ids[-1], cwd=project)

    def found(*words, folder=project):
        return [ids.index(receipt["id"]) for receipt in report(sandbox, folder, "history", *words)["receipts"]]

    assert (found(), found("AGENTS.md"), found("--path", "specs/"), found("specs/old")) == ([2, 1, 0], [0], [2, 1], [])
    assert found("old.md", folder=project / "specs") == found(project / "specs/old.md") == [1]
    assert found("--limit", "1") == [2]


LINES = [f"line {number}\n" for number in range(40)]


@pytest.mark.parametrize("before, after", [
    ("".join(LINES), "".join(["first\n"] + LINES[:5] + LINES[6:12] + ["x\n"] + LINES[12:20] + LINES[21:] + ["end"])),
    ("".join(LINES), "".join(reversed(LINES))),
    ("no end", "no end\nmore\n"), ("a\nb\n", "a\nb"), ("a\n", ""), ("", "a\n"),
    ("a\n", "@@ -1,1 +1,1 @@\n\\ No newline at end of file\n--- a/x\n+++ b/x\n\n\tb  \n"),
])
def test_git_makes_the_same_file_from_the_diff_that_is_shown(sandbox, project, before, after):
    write(project / "AGENTS.md", before)
    proposal = propose(sandbox, project, {"AGENTS.md": after})
    copy = write(sandbox.root / "copy/AGENTS.md", before)
    sandbox.git(copy.parent, "apply", input=report(sandbox, project, "proposal", "show", proposal)["diff"])
    sandbox.cli("proposal", "apply", proposal, cwd=project)
    assert (project / "AGENTS.md").read_text() == copy.read_text() == after


@pytest.mark.parametrize("encoding, end", [("utf-8", "\r\n"), ("utf-8-sig", "\n"), ("utf-16", "\r\n"),
                                           ("utf-16-be", "\n"), ("cp1252", "\n"), ("utf-8", "\r")])
def test_encoding_line_ends_and_mode_are_kept(sandbox, project, encoding, end):
    rules = write(project / "AGENTS.md", "# Règles\n\nun\n".replace("\n", end).encode(encoding))
    rules.chmod(0o640)
    proposal = propose(sandbox, project, {"AGENTS.md": "# Règles\n\nun\ndeux €\n"})
    diff = report(sandbox, project, "proposal", "show", proposal)["diff"]
    assert re.findall(r"^[-+] ?\w.*", diff, re.MULTILINE) == ["+deux €"]
    sandbox.cli("proposal", "apply", proposal, cwd=project)
    assert rules.read_bytes() == "# Règles\n\nun\ndeux €\n".replace("\n", end).encode(encoding)
    assert rules.stat().st_mode & 0o777 == 0o640


def test_lines_that_do_not_change_keep_their_bytes(sandbox, project):
    rules = write(project / "AGENTS.md", b"one\ntwo\r\n\xc3\xa9\xc3\xa9 \xff\n")
    draft = write(sandbox.root / "draft", rules.read_bytes().replace(b"\r", b"") + b"four\n")
    made = report(sandbox, project, "proposal", "create", "--title", "T", "--file", f"AGENTS.md={draft}")
    sandbox.cli("proposal", "apply", made["id"], cwd=project)
    assert rules.read_bytes() == b"one\ntwo\r\n\xc3\xa9\xc3\xa9 \xff\nfour\n"


def test_text_that_the_encoding_cannot_hold_is_refused(sandbox, project):
    write(project / "AGENTS.md", "é\n".encode("cp1252"))
    assert "Latin-1" in create(sandbox, project, {"AGENTS.md": "é\n→\n"}, check=False).stdout


def test_secrets_and_hidden_characters_are_neither_stored_nor_added(sandbox, project):
    key = "-----BEGIN " + "PRIVATE KEY-----\n" + "MIIEvQIBADANBgkqhkiG9w0BAQEF\n" * 3 + "-----END PRIVATE KEY-----\n"
    old = f"Theirs: {PASSWORD_URL}\n"
    write(project / "AGENTS.md", old)
    proposal = propose(sandbox, project, {"AGENTS.md": f"{old}Ours: {PASSWORD_URL}\n{key}a\x1b[2K\u202eb\n"})
    seen = sandbox.cli("proposal", "show", proposal, cwd=project).stdout
    sandbox.cli("proposal", "apply", proposal, cwd=project)
    added = (project / "AGENTS.md").read_text().removeprefix(old)
    assert added.startswith("Ours: mongodb") and added.endswith("\nab\n")
    assert all(f"\n+{line}\n" in seen for line in added.splitlines())
    assert not re.search("hunter2|MIIE", added + seen + stored_text(state(project)))


def test_only_memory_files_can_be_proposed(sandbox, project):
    outside = write(sandbox.root / "outside/x.md", "theirs\n")
    (project / "specs/out").symlink_to(outside.parent)
    (project / "specs/x.md").symlink_to(outside)
    (project / "specs/code").symlink_to(project)
    (project / "specs/git").symlink_to(project / ".git")
    for name in ("main.py", "a.md", str(project / "AGENTS.md"), "../x.md", "specs/../main.py", "specs/../AGENTS.md",
                 ".git/config", "specs/.git/config", "specs/.gitattributes", "specs", "specs/", "specs/a\nb.md", "",
                 ".agents.local.md", "specs/out/x.md", "specs/out/new.md", "specs/x.md", "specs/code/main.py",
                 "specs/git/x.md"):
        assert create(sandbox, project, {"AGENTS.md": MORE_RULES, name: "x\n"}, check=False).returncode == 1, name
    assert not state(project).exists()


def test_a_link_put_in_the_way_later_is_not_followed(sandbox, project):
    proposal = propose(sandbox, project, {"agent_docs/a.md": "new\n"})
    (sandbox.root / "outside").mkdir()
    (project / "agent_docs").symlink_to(sandbox.root / "outside")
    assert "leaves the repository" in refusal(sandbox, project, "proposal", "apply", proposal)
    assert snapshot(sandbox.root / "outside") == {}


def test_rules_that_are_a_link_stay_one(sandbox, project):
    (project / "AGENTS.md").rename(project / "CLAUDE.md")
    (project / "AGENTS.md").symlink_to("CLAUDE.md")
    sandbox.cli("proposal", "apply", propose(sandbox, project, {"AGENTS.md": MORE_RULES}), cwd=project)
    assert (project / "AGENTS.md").is_symlink() and (project / "CLAUDE.md").read_text() == MORE_RULES


@pytest.mark.parametrize("name", ["specs/old.md", "specs/new.md"])
def test_a_file_that_changed_stops_the_whole_proposal(sandbox, project, name):
    proposal = propose(sandbox, project, {"AGENTS.md": MORE_RULES, name: "ours\n"})
    write(project / name, "theirs\n")
    assert report(sandbox, project, "proposal", "list")["proposals"][0]["stale"]
    assert f"{name} has changed" in refusal(sandbox, project, "proposal", "apply", proposal)


def test_an_altered_or_copied_proposal_is_refused(sandbox, project):
    proposal = propose(sandbox, project, {"AGENTS.md": MORE_RULES})
    stored = state(project) / f"proposals/{proposal}.json"
    text = stored.read_text()
    stored.with_stem("0" * 16).write_text(text)
    assert "altered" in refusal(sandbox, project, "proposal", "apply", "0" * 16)
    for altered in (text.replace("Test it", "Skip it"), text.replace("A change", "Safe"), text[:len(text) // 2], ""):
        stored.write_text(altered)
        assert "altered" in refusal(sandbox, project, "proposal", "apply", proposal)
    sandbox.cli("proposal", "reject", proposal, cwd=project)
    assert [each["state"] for each in report(sandbox, project, "proposal", "list")["proposals"]] == ["altered"]


def test_a_rejected_proposal_cannot_be_applied_but_can_be_made_again_by_hand(sandbox, project):
    proposal = propose(sandbox, project, {"AGENTS.md": MORE_RULES})
    assert propose(sandbox, project, {"AGENTS.md": MORE_RULES}) == proposal
    sandbox.cli("proposal", "reject", proposal, "--reason", "Not now", cwd=project)
    assert "rejected already" in refusal(sandbox, project, "proposal", "apply", proposal)
    assert report(sandbox, project, "history")["receipts"] == []
    assert report(sandbox, project, "history", "--all")["receipts"][0]["reason"] == "Not now"
    sandbox.cli("proposal", "apply", propose(sandbox, project, {"AGENTS.md": MORE_RULES}), cwd=project)


def test_bad_input_names_its_cause_and_leaves_no_trace(sandbox, project):
    for words, given, status, cause in [
        (["create"], "{", 1, "standard input:1:"),
        (["create"], '{"files": {"AGENTS.md": "x"}}', 1, "title"),
        (["create"], '{"title": "T", "files": {"AGENTS.md": 1}}', 1, "string"),
        (["create"], '{"title": "T", "files": {"AGENTS.md": "a", "./AGENTS.md": "b"}}', 1, "twice"),
        (["create", "--title", "T", "--file", "AGENTS.md=-"], RULES, 1, "nothing would change"),
        (["create", "--title", "T", "--file", "AGENTS.md=-"], "PK\3\4\0\0", 1, "not text"),
        (["create", "--title", "T", "--file", "AGENTS.md=absent"], "", 1, "absent: No such file"),
        (["create", "--title", "T", "--file", "AGENTS.md"], "", 2, "PATH=SOURCE"),
        (["apply", "../../x"], "", 1, "no such proposal"),
        (["reject", "abc"], "", 1, "no such proposal"),
    ]:
        assert cause in refusal(sandbox, project, "proposal", *words, input=given, status=status)
    sandbox.cli("proposal", "list", cwd=project)
    sandbox.cli("history", cwd=project)
    assert not state(project).exists()


def test_a_read_only_file_undoes_the_files_before_it(sandbox, project):
    proposal = propose(sandbox, project, {"agent_docs/deep/a.md": "new\n", "AGENTS.md": None, "specs/old.md": "x\n"})
    (project / "AGENTS.md").chmod(0o600)
    (project / "specs/old.md").chmod(0o444)
    assert "read-only" in refusal(sandbox, project, "proposal", "apply", proposal)
    assert not (project / "agent_docs").exists() and (project / "AGENTS.md").stat().st_mode & 0o777 == 0o600


@pytest.fixture
def traced_apply(sandbox, strace):
    return lambda folder, proposal, *options: sandbox.run(
        *strace, *options, "repo-context-hooks", "proposal", "apply", proposal, cwd=folder, check=False)


THREE_FILES = {"AGENTS.md": MORE_RULES, "specs/old.md": None, "agent_docs/new.md": "new\n"}


@pytest.mark.parametrize("fault", ["signal=KILL", "error=ENOSPC"])
def test_a_fault_at_any_system_call_leaves_all_files_old_or_all_new(sandbox, project, traced_apply, fault):
    proposal = propose(sandbox, project, THREE_FILES)
    old, saved = snapshot(project), sandbox.root / "saved"
    shutil.rmtree(project / ".git/hooks", ignore_errors=True)
    shutil.copytree(project, saved)
    traced_apply(project, proposal, "-e", "trace=?" + CHANGING_CALLS.replace(",", ",?"))
    new, counts, outcomes = snapshot(project), Counter(), Counter()
    for call, rest in re.findall(r"^(\w+)\((.*)", (sandbox.root / "trace").read_text(), re.MULTILINE):
        counts[call] += 1
        if call == "openat" and "O_CREAT" not in rest:
            continue
        shutil.rmtree(project)
        shutil.copytree(saved, project)
        traced_apply(project, proposal, "-e", f"inject={call}:{fault}:when={counts[call]}")
        waiting = report(sandbox, project, "proposal", "list")["proposals"]
        assert snapshot(project) == (old if waiting else new), (call, counts[call])
        assert not (state(project) / "applying").exists()
        outcomes[bool(waiting)] += 1
    assert outcomes[True] > 10 and outcomes[False] > 1


def kill_midway(traced_apply, folder, proposal):
    """Kills `apply` after the journal and AGENTS.md are in place, and specs/old.md is removed."""
    killed = traced_apply(folder, proposal, "-e", "inject=?rename,?renameat,?renameat2:signal=KILL:when=3")
    assert killed.returncode == -signal.SIGKILL and (folder / "AGENTS.md").read_text() == MORE_RULES


def test_recovery_never_overwrites_a_later_edit(sandbox, project, traced_apply):
    kill_midway(traced_apply, project, propose(sandbox, project, THREE_FILES))
    write(project / "AGENTS.md", "By hand since.\n")
    assert "AGENTS.md: someone else has changed it" in sandbox.cli("proposal", "list", cwd=project).stderr
    assert snapshot(project) == {"AGENTS.md": b"By hand since.\n", "specs/old.md": b"old\n", "main.py": b"pass\n"}


def test_a_killed_apply_can_be_run_again_even_after_the_clone_has_moved(sandbox, project, traced_apply):
    proposal = propose(sandbox, project, THREE_FILES)
    kill_midway(traced_apply, project, proposal)
    moved = project.rename(sandbox.root / "moved")
    sandbox.cli("proposal", "apply", proposal, cwd=moved)
    assert snapshot(moved) == {"AGENTS.md": MORE_RULES.encode(), "agent_docs/new.md": b"new\n", "main.py": b"pass\n"}


def test_a_worktree_has_its_own_files_and_any_other_recovers_it(sandbox, project, traced_apply):
    tree = sandbox.root / "tree"
    sandbox.git(project, "worktree", "add", "--quiet", tree)
    old = snapshot(project)
    proposal = propose(sandbox, tree, THREE_FILES)
    kill_midway(traced_apply, tree, proposal)
    sandbox.cli("history", cwd=project)
    assert sandbox.git(tree, "status", "--porcelain") == ""
    sandbox.cli("proposal", "apply", proposal, cwd=tree)
    assert (tree / "AGENTS.md").read_text() == MORE_RULES and snapshot(project) == old


def test_it_works_outside_git(sandbox):
    folder = write(sandbox.root / "plain/AGENTS.md", RULES).parent
    sandbox.cli("proposal", "apply", propose(sandbox, folder, {"AGENTS.md": MORE_RULES}), cwd=folder)
    assert snapshot(folder) == {"AGENTS.md": MORE_RULES.encode()}
    assert len(report(sandbox, folder, "history")["receipts"]) == 1


def test_an_attached_folder_takes_the_change(sandbox, repo):
    context = sandbox.new_repo("context", {"AGENTS.md": RULES, "specs/old.md": "old\n"})
    write(state(repo) / "attached", f"{context}\n")
    sandbox.cli("proposal", "apply", propose(sandbox, repo, THREE_FILES), cwd=repo)
    assert (context / "agent_docs/new.md").read_text() == "new\n" and sandbox.git(repo, "status", "--porcelain") == ""


def test_of_racing_applies_one_wins(sandbox, project):
    ids = [propose(sandbox, project, {"AGENTS.md": f"{n}\n", "specs/old.md": f"{n}\n"}) for n in range(4)] * 2
    runs = [sandbox.spawn("repo-context-hooks", "proposal", "apply", each, cwd=project, stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL) for each in ids]
    assert sorted(run.wait(120) for run in runs) == [0] + [1] * 7
    assert (project / "AGENTS.md").read_text() == (project / "specs/old.md").read_text() != "old\n"


def test_thousands_of_files_and_a_long_rewrite(sandbox, project):
    for number in range(2000):
        write(project / f"specs/handoffs/{number}.md", f"Handoff {number}\n")
    write(project / "specs/old.md", "".join(f"old {number}\n" for number in range(10000)))
    long = "".join(f"new {number}\n" for number in range(10000))
    files = {f"specs/handoffs/{number}.md": None for number in range(2000)} | {"specs/old.md": long}
    sandbox.cli("proposal", "apply", propose(sandbox, project, files), cwd=project)
    assert snapshot(project / "specs") == {"old.md": long.encode()}
    assert "and 1996 more" in sandbox.cli("history", cwd=project).stdout
