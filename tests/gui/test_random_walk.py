from tests.gui.random_walk import Walker


def test_random_actions_leave_no_fault_and_nothing_stale(window, tmp_path):
    with Walker(window, tmp_path, seed=0) as walker:
        walker.walk(100)
    assert len(set(walker.log)) > 20
