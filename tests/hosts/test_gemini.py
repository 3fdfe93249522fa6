"""The continuity loop on the real Gemini CLI, judged by what its model is sent."""
import pytest

from hosts import scenario
from hosts.gemini.driver import Gemini
from hosts.mocks.base import MAIN, SUMMARY
from hosts.scenario import FACTS

pytestmark = pytest.mark.slow_host


@pytest.fixture
def gemini(sandbox):
    host = Gemini(sandbox, sandbox.new_repo(files=scenario.FILES))
    host.install_hooks()
    return host


@pytest.mark.parametrize("interruption", [scenario.manual_compaction, scenario.exit_and_restart,
                                          scenario.kill_in_mid_turn])
def test_seven_facts_reach_the_model_once(sandbox, gemini, interruption):
    request = interruption(gemini)

    scenario.assert_work_was_done(gemini)
    scenario.assert_brief_has_every_fact(gemini, request)
    assert [len(gemini.briefs(each)) for each in gemini.model.requests[MAIN] if gemini.briefs(each)] == [1]
    assert sandbox.git(gemini.repo, "status", "--porcelain", "--ignored") == f" M {FACTS['edited file']}"


def test_after_a_compression_in_mid_turn_the_next_tool_result_brings_the_brief(sandbox, gemini):
    sandbox.cli("init", cwd=gemini.repo)
    sandbox.commit(gemini.repo, "Share context")
    scenario.begin(gemini)
    gemini.model.expect([*scenario.last_words_in_mid_turn(gemini, input_tokens=gemini.full_context),
                         *gemini.shell("echo after the compression")])
    gemini.ask(scenario.CONSTRAINT_PROMPT)

    assert gemini.model.requests[SUMMARY], "the host did not compress"
    scenario.assert_work_was_done(gemini)
    scenario.assert_brief_has_every_fact(gemini, gemini.model.requests[MAIN][-1])
    assert list((gemini.repo / "specs/handoffs").rglob("*.md"))
    briefs = gemini.briefs(gemini.model.requests[MAIN][-1])
    assert gemini.briefs(scenario.next_request(gemini)) == briefs
