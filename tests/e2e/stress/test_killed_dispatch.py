"""A task is mailed once, wherever `task dispatch` is killed."""
import re
import shutil

from e2e.team.members import Agent, bus
from e2e.work import state


def test_a_dispatch_that_is_killed_at_any_write_mails_each_task_once(sandbox, repo, strace):
    lead, api = Agent(sandbox, "lead", repo), Agent(sandbox, "api")
    for title in ("First", "Second"):
        lead.run("task", "add", title, "--assignee", "api")
    folders = {folder: shutil.copytree(folder, sandbox.root / "copy" / folder.name)
               for folder in (bus(sandbox), state(repo))}
    trace = sandbox.root / "trace"

    def dispatch(*options):
        for folder, copy in folders.items():
            shutil.rmtree(folder)
            shutil.copytree(copy, folder)
        return sandbox.run(*strace, *options, sandbox.prefix / "bin/repo-context-hooks",
                           "task", "dispatch", cwd=repo, check=False)

    # Each file is published by a rename, and a new one's folder is synced after it.
    dispatch("-e", "trace=fsync,?rename,?renameat,?renameat2")
    calls = re.findall(r"^(\w+)\(", trace.read_text(), re.MULTILINE)
    delivered = set()
    for call, nth in [(call, calls[:at + 1].count(call)) for at, call in enumerate(calls)]:
        assert dispatch("-e", f"inject={call}:signal=KILL:when={nth}").returncode != 0
        arrived = api.inbox()
        delivered.add(len(arrived))
        for message in arrived:
            api.run("mail", "done", message["id"])

        assert len(lead.json("task", "dispatch", "--dry-run")["dispatched"]) == 2 - len(arrived), (call, nth)
        lead.run("task", "dispatch")

        titles = re.findall("First|Second", " ".join(message["summary"] for message in api.inbox("--all")))
        assert sorted(titles) == ["First", "Second"], (call, nth)
        assert [task["dispatched"] for task in lead.json("task", "list")["tasks"]] == [True, True]
    assert delivered == {0, 1, 2}
