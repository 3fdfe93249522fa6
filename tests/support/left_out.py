"""The tests that cannot run on some machines: each reason, with the starts of their ids, or a fixture they use."""
import re
import sys

PEAK_MEMORY = ["test_limits.py::test_a_huge_transcript", "test_limits.py::test_an_awkward_long_line",
               "test_memory_bounds.py"]
TWO_CASES = "test_init.py::test_specs_that_belong_to_something_else_stop_init[files3"

# There each program is a launcher script for qemu-user: see scripts/cross.sh.
UNDER_EMULATION = {
    "They need a native build tree": ["test_build.py", "test_packages.py", "test_archive.py", "test_npm.py"],
    "The command's own path is not its launcher's": [
        "test_install.py::test_a_moved_install_with_an_awkward_path",
        "test_skills.py::test_each_host_gets_every_skill", "test_import_history.py::test_install_starts_it",
        "test_stored_hosts.py::test_install_upgrades_them",
        *(f"test_permissions.py::test_{start}" for start in ("install_adds", "the_tools_that", "an_install_from")),
        *(f"test_install_mcp.py::test_{start}" for start in (
            "the_server_is_registered", "no_mcp_leaves", "a_moved_program", "claude_rewrites", "what_codex_adds",
            "hermess_empty"))],
    "The emulator reports a missing program as one that failed": [
        "test_import_chats.py::test_an_archive_that_cannot_be_read"],
    "strace would see the emulator's system calls": ["fixture strace"],
    "They would measure the emulator's memory": PEAK_MEMORY,
}

OUTSIDE_LINUX = {
    "They need strace or GNU time": ["fixture strace", *PEAK_MEMORY],
    "The browser runs in a network namespace": ["fixture browser"],
    "The disk takes names in any case as the same": [TWO_CASES],
    "They read ELF files": ["test_build.py::test_a_hook_", "test_packages.py::test_the_command_needs_no_library"],
    "They need apt or dpkg": ["test_build.py::test_without_rights", "test_build.py::test_missing_packages",
                              "test_packages.py::test_dpkg_",
                              "test_packages.py::test_a_package_installs_verifies_and_upgrades_in_place[.deb]"],
}


# Under wine a program takes a tenth of a second to start, so only these run there, and the tests of Windows itself.
SHARE_FOR_WINE = tuple(f"tests/e2e/{start}" for start in (
    "hooks/test_continuity.py", "hooks/test_sessions.py", "hooks/test_sharing.py", "hooks/test_hook_contract.py",
    "mcp/test_mcp_http.py", "mcp/test_mcp_stdio.py", "memory/test_init.py", "memory/test_notes.py",
    "recall/test_forget.py", "recall/test_history_databases.py", "recall/test_search_sessions.py", "recall/test_why.py",
    "sync/test_sync_carrying.py", "team/test_mail.py", "memory/test_proposals.py::test_history_"))

UNDER_WINE = {
    "They read or set a Unix mode": [
        "test_hook_contract.py::test_local_state_is_private", "test_mcp_http.py::test_a_token_is_shown_once",
        "test_notes.py::test_a_personal_note_is_briefed_and_never", "test_forget.py::test_a_phrase_leaves_every_file",
        "test_mail.py::test_a_held_lock"],
    "They need a Linux program between ours and git, or in its place": [
        "test_continuity.py::test_a_reftable_repository", "test_hook_contract.py::test_a_git_that_",
        "test_sync_carrying.py::test_a_push_between", "test_sync_carrying.py::test_doctor_shows_a_failure_in_the"],
    "They expect a path with no drive": [
        "test_forget.py::test_awkward_phrases[path]", "test_forget.py::test_it_names_what_it_cannot_change",
        "test_forget.py::test_shared_work_is_named", "test_search_sessions.py::test_a_hit_shows_the_passage",
        "test_search_sessions.py::test_a_project_has_its_worktrees", "test_mail.py::test_joining_keeps_the_maps"],
    "They use names that Windows forbids, or cannot tell apart": [
        "test_history_databases.py::test_a_database_is_found_where", "test_why.py::test_a_rename_and_a_new_indent",
        TWO_CASES],
    "Windows has no SIGTERM": ["test_mcp_http.py::test_a_signal_ends_it_once_the_request_in_hand_is_answered[15]"],
}


def here(emulated, wine):
    return {**(UNDER_EMULATION if emulated else {}), **(UNDER_WINE if wine else {}),
            **({} if sys.platform == "linux" else OUTSIDE_LINUX)}


def suits(test_id, wine):
    return test_id.startswith(("tests/windows/", *SHARE_FOR_WINE)) if wine else not test_id.startswith("tests/windows/")


def covers(reasons, test):
    names = [re.sub(r"^tests/e2e/\w+/", "", test.nodeid), *(f"fixture {name}" for name in test.fixturenames)]
    return any(name.startswith(tuple(starts)) for name in names for starts in reasons.values())
