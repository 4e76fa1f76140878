from threadpoolctl import threadpool_info, threadpool_limits

from mdlgui.engine.base.one_thread import one_thread


def threads():
    return [pool["num_threads"] for pool in threadpool_info()]


def test_overlapping_holders_share_the_limit():
    with threadpool_limits(2):
        before, first, second = threads(), one_thread(), one_thread()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert set(threads()) <= {1}
        second.__exit__(None, None, None)
        assert threads() == before
