"""Work begun in one real host reaches the model in each of the others."""
import itertools

import pytest

from hosts import scenario
from hosts.claude.driver import Claude
from hosts.codex.driver import Codex
from hosts.kimi.driver import Kimi

PAIRS = [pytest.param(*pair, marks=[pytest.mark.slow_host] if Kimi in pair else [])
         for pair in itertools.permutations((Claude, Codex, Kimi), 2)]


@pytest.mark.parametrize("first, second", PAIRS)
def test_seven_facts_pass_from_one_host_to_another(sandbox, first, second):
    repo = sandbox.new_repo(files=scenario.FILES)
    giver, taker = first(sandbox, repo), second(sandbox, repo)
    giver.install_hooks()
    taker.install_hooks()

    scenario.work_to_the_end_of_a_turn(giver)
    giver.exit()
    request = scenario.next_request(taker)

    scenario.assert_work_was_done(giver)
    scenario.assert_brief_has_every_fact(taker, request)
