"""The continuity loop on the real GitHub Copilot CLI, judged by what its model is sent."""
import pytest

from hosts import scenario
from hosts.copilot.driver import Copilot
from hosts.mocks.base import MAIN, SUBAGENT, SUMMARY, Reply
from hosts.scenario import FACTS

pytestmark = pytest.mark.slow_host


@pytest.fixture
def copilot(sandbox):
    return Copilot(sandbox, sandbox.new_repo(files=scenario.FILES))


def install_claudes_hooks(sandbox, copilot):
    sandbox.cli("install", "--platform", "claude", "--also-repo-hooks", cwd=copilot.repo)


@pytest.mark.parametrize("wiring, interruption", [
    ("own", scenario.manual_compaction), ("own", scenario.exit_and_restart), ("own", scenario.kill_in_mid_turn),
    ("both", scenario.manual_compaction), ("both", scenario.exit_and_restart), ("claude", scenario.exit_and_restart)])
def test_seven_facts_reach_the_model_once(sandbox, copilot, wiring, interruption):
    if wiring != "claude":
        copilot.install_hooks()
    if wiring != "own":
        install_claudes_hooks(sandbox, copilot)

    request = interruption(copilot)

    scenario.assert_work_was_done(copilot)
    scenario.assert_brief_has_every_fact(copilot, request)
    assert len(copilot.briefs(request)) == 1
    assert sandbox.git(copilot.repo, "status", "--porcelain") == f" M {FACTS['edited file']}"


def test_after_a_compaction_in_mid_turn_the_next_tool_result_brings_the_brief(sandbox, copilot):
    copilot.install_hooks()
    sandbox.cli("init", cwd=copilot.repo)
    sandbox.commit(copilot.repo, "Share context")
    scenario.begin(copilot)
    copilot.model.expect([*scenario.last_words_in_mid_turn(copilot, input_tokens=copilot.full_context),
                          *copilot.shell("sleep 1")])
    copilot.ask(scenario.CONSTRAINT_PROMPT)

    assert copilot.model.requests[SUMMARY], "the host did not compact"
    scenario.assert_brief_has_every_fact(copilot, copilot.model.requests[MAIN][-1])
    assert list((copilot.repo / "specs/handoffs").rglob("*.md"))
    # Copilot summarises in the background, and the brief must outlast the moment when that takes effect.
    after = scenario.next_request(copilot)
    assert copilot.model.summary in after.text
    scenario.assert_brief_has_every_fact(copilot, after)


def test_a_resumed_session_gets_back_the_work_that_it_took_over(copilot):
    copilot.install_hooks()
    scenario.exit_and_restart(copilot)
    copilot.exit()
    copilot.start(resume=True)

    scenario.assert_brief_has_every_fact(copilot, scenario.next_request(copilot))


def test_a_subagent_gets_one_brief_and_its_edit_is_the_parents(sandbox, copilot):
    copilot.install_hooks()
    install_claudes_hooks(sandbox, copilot)
    copilot.ask(scenario.GOAL_PROMPT)
    copilot.ask(scenario.CONSTRAINT_PROMPT)
    copilot.model.expect(copilot.delegate("tidy the arithmetic."))
    copilot.model.expect([*copilot.edit(FACTS["edited file"], "int(", "round("), Reply("Tidied.")], SUBAGENT)
    copilot.ask("Go on.")
    copilot.compact()

    (brief,) = copilot.briefs(copilot.model.requests[SUBAGENT][-1])
    assert FACTS["constraint"] in brief and FACTS["goal"] not in brief
    parents = copilot.briefs(scenario.next_request(copilot))[-1]
    assert FACTS["edited file"] in parents and "tidy the arithmetic" not in parents
