"""What Windows does differently. scripts/cross.sh runs these under wine, beside a share of the usual tests."""
import hashlib
import json
import re
import shlex
import shutil
import subprocess
import threading
import time

import pytest
import yaml

from e2e.work import bug_fix, state
from support import tools, wine
from support.claude_session import ClaudeSession
from support.sandbox import HOOKS, ROOT, additional_context, snapshot, wait_until, write
from support.wine import windows_path

HOSTS = ("claude", "codex", "copilot", "cursor", "devin", "gemini", "hermes", "kimi", "openclaw", "opencode",
         "windsurf")


def ours(path):
    return f"Z:{path}"


def hook_file(name):
    return ours(wine.UNPACKED / f"libexec/repo-context-hooks/{name}.exe")


def test_the_unit_tests_pass(sandbox):
    assert "All tests passed" in sandbox.run(wine.launcher(sandbox.bin / "unit", wine.BUILD / "unit_tests.exe"),
                                             cwd=ROOT, timeout=1800).stdout


def test_the_programs_need_only_what_windows_has():
    for program in wine.PROGRAMS:
        headers = tools.output("x86_64-w64-mingw32-objdump", "-p", wine.UNPACKED / f"{program}.exe")
        assert {"kernel32"} <= set(re.findall(r"dll name: (\S+)\.dll", headers.lower())) <= {
            "advapi32", "bcrypt", "kernel32", "msvcrt", "ntdll", "shell32", "ws2_32"}


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("flags", [(), ("--no-telemetry", "--mcp")], ids=["plain", "with_choices"])
def test_a_host_is_installed_verified_and_given_its_files_back(sandbox, host, flags):
    write(sandbox.home / ".claude/settings.json", '\ufeff{\r\n\t"model": "opus"\r\n}\r\n')
    before = snapshot(sandbox.home)
    repo = sandbox.new_repo()

    sandbox.cli("install", "--platform", host, *flags, cwd=repo)
    installed = snapshot(sandbox.home)
    assert f"{host}: healthy" in sandbox.cli("verify", "--platform", host, cwd=repo).stdout
    sandbox.cli("install", "--platform", host, cwd=repo)
    assert snapshot(sandbox.home) == installed != before

    sandbox.cli("uninstall", "--platform", host, cwd=repo)
    assert snapshot(sandbox.home) == before


def test_claude_gets_a_command_that_needs_no_shell(sandbox, repo):
    sandbox.cli("install", "--platform", "claude", "--no-telemetry")
    (hook,) = json.loads((sandbox.home / ".claude/settings.json").read_text())["hooks"]["Stop"][0]["hooks"]
    assert (hook["command"], hook["args"]) == (hook_file("stop"), ["--no-telemetry"])

    session = ClaudeSession(sandbox, repo)
    session.prompt("Round each line item.")
    sandbox.hook("stop", session.payload("Stop"), env=session.env, args=hook["args"])
    assert "Round each line item" in sandbox.cli("brief", cwd=repo).stdout
    assert not list(sandbox.root.rglob("events.jsonl"))


def powershell_words(sandbox, line):
    """The words of each statement. PowerShell's own parser judges, in its build for Linux."""
    script = ("[Management.Automation.Language.Parser]::ParseInput($env:LINE, [ref]$null, [ref]$null)"
              """.EndBlock.Statements | ForEach-Object { $_.PipelineElements[0].CommandElements.Value -join "`t" }""")
    shell = tools.conda_package("powershell", "powershell")
    parsed = sandbox.run(shell / "pwsh", "-NoProfile", "-NonInteractive", "-Command", script, env={
        "LINE": line, "POWERSHELL_TELEMETRY_OPTOUT": 1, "POWERSHELL_UPDATECHECK": "Off",
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": 1, "DOTNET_ROOT": shell.parent / "lib/dotnet",
        "PATH": f"{shell}:/usr/bin:/bin"})
    return [statement.split("\t") for statement in parsed.stdout.splitlines()]


@pytest.mark.parametrize("host, file", [("codex", ".codex/hooks.json"), ("cursor", ".cursor/hooks.json"),
                                        ("gemini", ".gemini/settings.json"),
                                        ("copilot", ".copilot/hooks/repo-context-hooks.json")])
def test_powershell_reads_a_command_as_the_program_and_its_words(sandbox, host, file):
    sandbox.cli("install", "--platform", host)
    lines = re.findall(r'"command": *("(?:[^"\\]|\\.)*stop\.exe[^"]*")', (sandbox.home / file).read_text())
    assert powershell_words(sandbox, json.loads(lines[0])) == [[hook_file("stop"), "--host", host]]


def test_powershell_reads_the_line_that_resumes_a_session(sandbox, repo):
    session = bug_fix(sandbox, repo)
    session.end()
    (project,) = json.loads(sandbox.cli("status", "--all", "--json").stdout)["projects"]
    assert powershell_words(sandbox, project["tasks"][0]["resume"]) == [
        ["cd", ours(repo)], ["claude", "--resume", session.session_id]]


def test_hermes_gets_a_command_that_splits_without_escapes(sandbox):
    sandbox.cli("install", "--platform", "hermes")
    hooks = yaml.safe_load((sandbox.home / "AppData/Local/hermes/config.yaml").read_text())["hooks"]
    lines = [shlex.split(hook["command"], posix=False) for event in hooks.values() for hook in event]
    assert [f'"{hook_file("stop")}"', "--host", "hermes"] in lines


def test_cmd_runs_a_plugins_command_and_the_host_behind_it_is_known_to_be_alive(sandbox, repo):
    sandbox.cli("install", "--platform", "opencode")
    (module,) = sandbox.home.rglob("repo-context-hooks.mjs")
    line = json.loads(re.search(r"const COMMANDS = (.*);", module.read_text())[1])["stop"]
    message = {"info": {"id": "m1", "role": "user"}, "parts": [{"type": "text", "text": "Round each line item."}]}
    payload = write(sandbox.root / "payload.json", json.dumps(
        {"session_id": "one", "cwd": windows_path(repo), "messages": [message], "mid_turn": True}))

    host, _ = sandbox.helper("host", f'"{line} <"{windows_path(payload)}""')

    def is_live():
        return "live" in sandbox.cli("status", cwd=repo).stdout

    assert "Round each line item" in sandbox.cli("status", cwd=repo).stdout and is_live()
    sandbox.kill(host)
    wait_until(lambda: not is_live(), "the session to count as over")


SPELLINGS = {
    "backslashes": windows_path,
    "small_drive": lambda path: "z" + windows_path(path)[1:],
    "git_bash": lambda path: f"/z{path}",
    "editor": lambda path: f"/z:{path}",
    "literal": lambda path: "\\\\?\\" + windows_path(path),
}


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS.keys())
def test_every_spelling_of_a_path_names_the_same_project_and_file(sandbox, repo, spell):
    write(repo / "src/größe.py", "")
    session = ClaudeSession(sandbox, repo)
    session.cwd = session.env["CLAUDE_PROJECT_DIR"] = spell(repo)
    session.prompt("Round each line item.")
    session.tool("Edit", {"file_path": spell(repo / "src/größe.py"), "old_string": "a", "new_string": "b"})
    payload = {**session.payload("Stop"), "transcript_path": spell(session.path)}
    sandbox.hook("stop", 2 * "\ufeff" + json.dumps(payload) + "\r\n", env=session.env)
    session.kill()

    result = sandbox.hook("session-start", {"session_id": "next", "cwd": windows_path(repo), "source": "startup",
                                            "hook_event_name": "SessionStart"}, env={"CLAUDECODE": 1})
    assert "- `src/größe.py`" in additional_context(result)
    assert "Round each" in sandbox.cli("brief", "--repo-root", spell(repo)).stdout


def cursors_transcript(sandbox, repo, drive, words):
    project = drive + re.sub("[^A-Za-z0-9]+", "-", str(repo))
    row = {"role": "user", "message": {"content": [{"type": "text", "text": words}]}}
    return write(sandbox.home / f".cursor/projects/{project}/agent-transcripts/one/one.jsonl", json.dumps(row) + "\n")


@pytest.mark.parametrize("spelling", ["backslashes", "editor"])
def test_cursors_transcript_is_found_by_the_projects_drive_and_path(sandbox, repo, spelling):
    cursors_transcript(sandbox, repo, "z", "Round each line item.")
    sandbox.hook("stop", {"conversation_id": "one", "cursor_version": "3.20.17", "hook_event_name": "stop",
                          "workspace_roots": [SPELLINGS[spelling](repo)]}, args=["--host", "cursor"])
    assert "Round each line item" in sandbox.cli("brief", cwd=repo).stdout


@pytest.mark.parametrize("drive", ["z", "Z"])
def test_cursors_past_session_is_imported_into_its_project(sandbox, repo, drive):
    transcript = cursors_transcript(sandbox, repo, drive, "Round each line item.")
    sandbox.run("touch", "-d", "1 hour ago", transcript)
    sandbox.cli("import", "--history")
    assert "line item" in sandbox.cli("search", "round", cwd=repo).stdout


def test_no_spelling_of_the_home_folder_is_saved(sandbox, repo):
    session = ClaudeSession(sandbox, repo)
    spellings = [SPELLINGS[name](sandbox.home / name) for name in ("backslashes", "small_drive", "git_bash")]
    session.prompt("Compare " + " and ".join(spellings) + " for me.")
    session.stop()
    brief = sandbox.cli("brief", cwd=repo).stdout
    assert brief.count("~") == 3 and "Zoë" not in brief, brief


def test_output_keeps_its_line_ends_and_arguments_their_letters(sandbox, repo):
    text = 'Prices in 円 end in \\ and say "net" 🙂'
    sandbox.cli("note", text, cwd=repo)
    listing = sandbox.spawn(sandbox.prefix / "bin/repo-context-hooks", "note", "--list", "--json", cwd=repo,
                            stdout=subprocess.PIPE).stdout.read()
    assert b"\r" not in listing and json.dumps(text, ensure_ascii=False)[1:-1].encode() in listing


def test_a_path_longer_than_260_letters_works(sandbox):
    repo = sandbox.new_repo("/".join(["a folder with a rather long name"] * 9))
    sandbox.cli("note", "The tests need the database up", "--repo-root", windows_path(repo))
    assert "database up" in sandbox.cli("brief", "--repo-root", windows_path(repo)).stdout


def test_home_is_the_profile_whatever_git_bash_says(sandbox):
    sandbox.cli("install", "--platform", "claude", env={"WINEHOME": windows_path(sandbox.root / "elsewhere")})
    assert (sandbox.home / ".claude/settings.json").exists() and not (sandbox.root / "elsewhere").exists()


def test_the_python_tools_log_is_found_where_it_kept_it(sandbox, repo):
    project = hashlib.sha256(windows_path(repo).encode()).hexdigest()[:16]
    write(sandbox.home / f"AppData/Local/repo-context-hooks/telemetry/{project}/events.jsonl",
          '{"timestamp": "2026-01-01T00:00:00+00:00", "event_name": "pre-compact"}\r\n')
    assert json.loads(sandbox.cli("measure", "--json", cwd=repo).stdout)["observed_events"] == 1


def test_a_file_that_a_scanner_holds_is_replaced_once_it_lets_go(sandbox):
    settings = write(sandbox.home / ".claude/settings.json", "{}\n")
    scanner, _ = sandbox.helper("wait", windows_path(settings))

    def let_go_once_the_new_file_waits():
        wait_until((settings.parent / ".repo-context-hooks.tmp").exists, "the new file")
        scanner.stdin.close()

    letting_go = threading.Thread(target=let_go_once_the_new_file_waits)
    letting_go.start()
    sandbox.cli("install", "--platform", "claude")
    letting_go.join()
    assert "SessionStart" in settings.read_text()


def test_a_session_that_a_backup_holds_is_read_once_it_lets_go(sandbox, repo):
    session = ClaudeSession(sandbox, repo)
    session.prompt("Round each line item.")
    session.stop()
    (digest,) = (state(repo) / "sessions").glob("*.json")
    backup, _ = sandbox.helper("hide", windows_path(digest))
    # The hook makes this file just before it reads the session.
    lock = state(repo) / "sessions.lock"
    lock.unlink()
    session.path.write_text("")

    def let_go_once_the_hook_waits():
        wait_until(lock.exists, "the hook")
        time.sleep(0.1)
        backup.stdin.close()

    letting_go = threading.Thread(target=let_go_once_the_hook_waits)
    letting_go.start()
    session.prompt("And the tax too.")
    session.stop()
    letting_go.join()
    assert "Round each line item" in digest.read_text()


def test_a_file_that_stays_held_is_named_and_nothing_is_changed(sandbox):
    settings = write(sandbox.home / ".claude/settings.json", "{}\n")
    before = snapshot(sandbox.home)
    sandbox.helper("wait", windows_path(settings))
    result = sandbox.cli("install", "--platform", "claude", check=False)
    assert result.returncode == 1 and f"{ours(settings)}: " in result.stderr
    assert snapshot(sandbox.home) == before


def set_provider(sandbox, *words):
    write(sandbox.home / ".config/repo-context-hooks/config.toml",
          f"task_provider = {json.dumps(words, ensure_ascii=False)}\n")


def test_a_program_gets_its_words_its_folder_and_its_input_as_they_are(sandbox, repo):
    words = ["", "two words", 'a "quote"', "ends in \\", 'both \\"', "%PATH% & ^", "größe 円", "*"]
    record = sandbox.root / "record"
    set_provider(sandbox, windows_path(wine.BUILD / "windows_helper"), "record", ours(record), *words)
    sandbox.cli("task", "list", cwd=repo)
    folder, *given, request = record.read_text().split("\0")
    assert (folder, given, json.loads(request)["action"]) == (windows_path(repo), words, "list")


def test_a_programs_complaint_is_shown(sandbox, repo):
    set_provider(sandbox, windows_path(wine.BUILD / "windows_helper.exe"), "fail")
    assert "exited with 3. no token was given" in sandbox.cli("task", "list", cwd=repo, check=False).stderr


def test_a_batch_file_runs_but_gets_no_word_that_it_would_take_for_a_command(sandbox, repo):
    write(sandbox.home / "tools/tracker.cmd", '@echo {"tasks": [{"id": "7", "title": "%~1"}]}\r\n')
    on_path = {"WINEPATH": windows_path(sandbox.home / "tools")}
    for word in ("Two words", "one,two=three"):
        set_provider(sandbox, "tracker", word)
        assert word in sandbox.cli("task", "list", cwd=repo, env=on_path).stdout
    set_provider(sandbox, "tracker", "a & b")
    assert "a batch file would" in sandbox.cli("task", "list", cwd=repo, env=on_path, check=False).stderr


def test_a_program_is_never_taken_from_the_project(sandbox, repo):
    shutil.copy(wine.BUILD / "windows_helper.exe", repo / "tracker.exe")
    set_provider(sandbox, "tracker", "record", ours(sandbox.root / "record"))
    result = sandbox.cli("task", "list", cwd=repo, env={"WINEPATH": ".;"}, check=False)
    assert "not found" in result.stderr and not (sandbox.root / "record").exists()


def test_without_git_the_zip_still_verifies(sandbox):
    (sandbox.bin / "git").unlink()
    sandbox.cli("install", "--platform", "claude")
    assert "claude: healthy" in sandbox.cli("verify").stdout


def test_the_zip_has_the_notices_of_the_runtime_that_is_linked_in():
    notices = wine.UNPACKED / "share/doc/repo-context-hooks/licences"
    assert b"GCC RUNTIME LIBRARY EXCEPTION" in (notices / "gcc-mingw-w64-base").read_bytes()
    assert b"winpthread" in (notices / "mingw-w64-common").read_bytes()


def test_npms_programs_are_copied_replaced_while_they_run_and_removed_by_themselves(sandbox):
    (archive,) = (wine.BUILD / "packages").glob("*win32-x64*.tgz")
    tools.output("tar", "-xzf", archive, "-C", sandbox.root)
    package = sandbox.root / "package"
    from_npm = wine.launcher(sandbox.bin / "from-npm", package / "bin/repo-context-hooks.exe")
    copy = sandbox.home / ".local/share/repo-context-hooks-npm"
    assert "without npx" in sandbox.run(from_npm, "install", "--platform", "claude", env={"npm_command": "exec"}).stdout
    assert ours(copy / "libexec/repo-context-hooks/stop.exe") in (sandbox.home / ".claude/settings.json").read_text()

    command = wine.launcher(sandbox.bin / "copy", copy / "bin/repo-context-hooks.exe")
    server = sandbox.spawn(command, "mcp", stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)

    def answers():
        server.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        return json.loads(server.stdout.readline())["id"] == 1

    assert answers()
    for program in wine.PROGRAMS:
        with (package / f"{program}.exe").open("ab") as file:
            file.write(b"a later release")
    sandbox.run(from_npm, "install", "--platform", "claude")
    assert answers() and (copy / "bin/repo-context-hooks.exe").read_bytes().endswith(b"a later release")
    assert len(list((copy / "libexec/repo-context-hooks").iterdir())) == len(HOOKS)

    shutil.rmtree(package)
    assert "claude: healthy" in sandbox.run(command, "verify").stdout
    sandbox.run(command, "uninstall")
    assert not copy.exists()
