import os
import random

import pytest


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL and fork")
@pytest.mark.parametrize("work", ["stepping", "triage", "bench", "importing", "migrating"])
def test_a_killed_process_loses_nothing_and_pays_for_nothing_twice(work, tmp_path):
    from tests.log.killing import kill_repeatedly

    assert kill_repeatedly(work, 1, tmp_path, random.Random(work))["kills"] == 1
