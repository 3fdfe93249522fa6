"""The repositories and transcripts that the benchmark runs in, and one timed case for each hook."""
import itertools
import json
import random
import re
import shutil
import uuid

from bench.timing import Run
from e2e.work import GOAL, TRACEBACK, bug_fix, errors, handoffs, init, missing_facts, state
from support.claude_session import ClaudeSession
from support.sandbox import write

SOURCE = "".join(f'{line:6}\t    total = add(total, "item {line}")  # keep the "running" sum\n' for line in range(90))
PASSED = "".join(f"tests/test_part.py::test_case_{number} PASSED\n" for number in range(30)) + "30 passed in 0.41s"
WORDS = ("refund invoice ledger rounding currency caller balance export header discount audit batch retry journal "
         "payment account monthly credit amount column cents vendor receipt total").split()


def reply(number):
    """About 340 bytes, different each turn, so that a session's dialogue grows to its limit."""
    chance = random.Random(number)
    sentences = ("The {} of each {} now follows the {}, and its {} agrees with `{}_{}`."
                 .format(*chance.sample(WORDS, 6))
                 for _ in range(4))
    return f"{' '.join(sentences)}\n\nNext: check case {number}."


def request(number):
    return f"Now look at case {number}: the total is off by a cent when a refund comes before its invoice."


def turn(session, number, reads=3):
    """A turn with the mix of rows that Claude Code writes: mostly what was read, and its own bookkeeping."""
    def tool(name, arguments, output, **more):
        for row in ({"type": "call-started", "input": arguments}, {"type": "api-request", "body": output}):
            session.raw(json.dumps(row, separators=(",", ":")) + "\n")
        session.tool(name, arguments, output, **more)

    path = str(session.cwd / f"src/m{number % 20}/f{number % 20}.py")
    session.prompt(request(number))
    for _ in range(reads):
        tool("Read", {"file_path": path}, SOURCE, details={"file": {"filePath": path, "content": SOURCE}})
    tool("Edit", {"file_path": path, "old_string": SOURCE[:400], "new_string": SOURCE[:500]}, "Updated.",
         details={"originalFile": SOURCE})
    tool("Bash", {"command": "git diff --stat"}, SOURCE[:600], details={"stdout": SOURCE[:600]})
    tool("Bash", {"command": "pytest -v tests | tail -40"}, PASSED, details={"stdout": PASSED})
    return session.reply(reply(number))


def grow(session, megabytes, reads=3):
    """Adds turns to a transcript: 200 different ones, repeated."""
    start = session.path.stat().st_size
    for number in range(200):
        turn(session, number, reads)
    block = session.path.read_bytes()[start:]
    while session.path.stat().st_size < megabytes * 1e6:
        session.raw(re.sub(rb'"parentUuid":"....', b'"parentUuid":"' + uuid.uuid4().hex[:4].encode(), block))
    return session


class World:
    """A shared repository with a 20 KB specs/README.md, saved sessions, handoffs, notes and unfinished work."""

    def __init__(self, sandbox, name, files=500, sessions=1000, entries=100, notes=100, megabytes=10):
        self.sandbox = sandbox
        self.counter = itertools.count(1000)
        sources = {f"src/m{n % 20}/f{n}.py": f"x = {n}\n" for n in range(files)}
        self.repo = init(sandbox, sandbox.new_repo(name, sources))
        memory = self.repo / "specs/README.md"
        facts = "".join(f"- Fact {n}: amounts in `ledger_{n}` stay in whole cents, since floats drift.\n"
                        for n in range(38))
        memory.write_text(re.sub(r"<!-- (?!AUTO).*-->\n", facts, memory.read_text()))
        assert memory.stat().st_size >= 20_000
        for n in range(notes):
            write(self.repo / f"specs/notes/20260101-{n:06}-main-{n:08x}.md",
                  f'+++\nversion = 1\nkind = "gotcha"\nsaved = 2026-01-01T00:00:00Z\n+++\n\n'
                  f"Lesson {n}: the totals in src/m{n % 20}/f{n % 500}.py are in cents, so round before summing.\n")
        self.save_history(sessions, entries)
        self.working = self.long_session(megabytes)
        self.ending = self.long_session(megabytes)
        self.newcomer = ClaudeSession(sandbox, self.repo)
        self.newcomer.start()
        # Git reads every file that was written in the same second as its index, until a user's command renews that.
        sandbox.git(self.repo, "status")

    def save_history(self, sessions, entries):
        session = bug_fix(self.sandbox, self.repo, "An earlier task about the ledger")
        session.end()
        (handoff,) = handoffs(self.repo)
        for number in range(entries):
            text = re.sub(r'(task|session) = ".*"', rf'\1 = "{number:012x}"', handoff.read_text())
            write(handoff.with_name(f"20260101-{number:06}-topic-{number:08x}.md"),
                  re.sub("saved = .*", "saved = 2026-01-01T00:00:00Z", text).replace('"main"', '"topic"'))
        self.sandbox.commit(self.repo)
        session = ClaudeSession(self.sandbox, self.repo).prompt("What is a ledger?").reply(reply(0))
        for number in range(sessions):
            session.session_id = f"earlier-{number}"
            session.fire("session-end", "SessionEnd")
        assert len(list(state(self.repo).glob("sessions/*"))) >= sessions

    def long_session(self, megabytes):
        session = grow(bug_fix(self.sandbox, self.repo), megabytes)
        session.bash("python3 -m unittest", TRACEBACK, 1)
        while session.stop() and '"behind"' in self.digest_of(session):
            pass
        return session

    def digest_of(self, session):
        (card,) = [card for card in json.loads((state(self.repo) / "roster.json").read_text())["cards"]
                   if card.get("transcript") == str(session.path)]
        return (state(self.repo) / f"sessions/{card['session']}.json").read_text()

    def hook(self, session, name, event, check, **fields):
        return Run([self.sandbox.hook_path(name)], session.payload(event, **fields), session.env, check)

    def session_start(self, beside_live=False):
        """A new session, after one that left a bug fix unfinished."""
        self.newcomer.fire("session-end", "SessionEnd")
        self.working.fire(*(("stop", "Stop") if beside_live else ("session-end", "SessionEnd")))
        self.ending.fire("session-end", "SessionEnd")
        self.newcomer.session_id = str(uuid.uuid4())
        return self.hook(self.newcomer, "session-start", "SessionStart", source="startup",
                         check=lambda brief: set(missing_facts(brief)) <= {"return 0.0 for an empty list", "calc.py"}
                         and "Fact 1" in brief and "Lesson " in brief and len(brief) > 7700)

    def saving(self, session, name, event, saved_in):
        number = next(self.counter)
        session.fire("prompt", "UserPromptSubmit", prompt=request(number))
        turn(session, number)
        return self.hook(session, name, event, lambda _: f"check case {number}." in saved_in(),
                         last_assistant_message=session.last_reply)

    def stop(self):
        return self.saving(self.working, "stop", "Stop", lambda: self.digest_of(self.working))

    def pre_compact(self):
        return self.saving(self.working, "pre-compact", "PreCompact", (self.repo / "specs/README.md").read_text)

    def session_end(self):
        return self.saving(self.ending, "session-end", "SessionEnd", (self.repo / "specs/README.md").read_text)

    def prompt(self):
        """A later prompt beside other sessions, which have done nothing since the last."""
        self.working.fire("prompt", "UserPromptSubmit", prompt=request(0))
        return self.hook(self.working, "prompt", "UserPromptSubmit", lambda output: output == "", prompt=request(0))

    def first_prompt(self):
        """It is compared with all saved work, and points back at none."""
        self.newcomer.start()
        return self.hook(self.newcomer, "prompt", "UserPromptSubmit", lambda output: "Earlier work" not in output,
                         prompt="Translate the settings page into German, and shorten its labels.")

    def git_status(self):
        return Run([shutil.which("git"), "-C", self.repo, "--no-optional-locks", "status", "--porcelain=v2"],
                   check=lambda output: "calc.py" in output)

    def first_read(self, transcript):
        """Reads a whole transcript, whose goal is its first line, into a new digest."""
        session = ClaudeSession(self.sandbox, self.repo)
        session.kill()
        session.path.symlink_to(transcript)
        read = f'"offset":{transcript.stat().st_size}'
        return self.hook(session, "stop", "Stop",
                         lambda _: all(part in self.digest_of(session) for part in (GOAL, read)))

    def assert_no_errors(self):
        assert errors(state(self.repo)) == []


class Library:
    """A shared repository with many entries: four notes to each handoff, with words as unevenly common as prose has."""
    NEEDLE = "The walrus cache must be warmed before a failover."

    def __init__(self, sandbox, entries):
        self.repo = init(sandbox, sandbox.new_repo("library"))
        bug_fix(sandbox, self.repo).end()
        handoff = handoffs(self.repo)[0].read_text()
        chance = random.Random(0)
        words = ["the", "ledger", "tests", "failed", "retry", "parseConfig", "src/billing/tax.py", "数据库迁移", "café"]
        words += ["".join(chance.choices("etaoinshrdlcumwfgypb", k=chance.randint(3, 10))) for _ in range(5000)]
        weights = list(itertools.accumulate(1 / (rank + 2) for rank in range(len(words))))
        for number in range(entries):
            text = " ".join(chance.choices(words, cum_weights=weights, k=chance.randint(20, 80)))
            name = f"20260101-{number:06}-main-{number:08x}.md"
            if number % 5 == 0:
                write(self.repo / "specs/handoffs" / name, handoff.replace(GOAL, text))
            else:
                self.note = write(self.repo / "specs/notes" / name, f'+++\nversion = 1\nkind = "gotcha"\n'
                                  f'saved = 2026-01-01T00:00:00Z\nsession = "{number:012x}"\n+++\n\n{text}\n')
        self.program = sandbox.prefix / "bin/repo-context-hooks"
        self.front = self.note.read_text().rpartition("+++")[0]
        self.counter = itertools.count()
        self.after_edit()

    def search(self, query, expected):
        return lambda: Run([self.program, "search", "--repo-root", self.repo, query],
                           check=lambda output: expected in output)

    def after_edit(self):
        mark = f"edit{next(self.counter)}"
        self.note.write_text(f"{self.front}+++\n\n{self.NEEDLE} {mark}\n")
        return self.search(f"walrus {mark}", mark)()

    def grep(self):
        return Run([shutil.which("grep"), "-rniF", "walrus", self.repo / "specs"], env={"LC_ALL": "C"},
                   check=lambda output: self.NEEDLE in output)
