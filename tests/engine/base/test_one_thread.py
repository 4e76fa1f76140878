import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import threadpool_info, threadpool_limits

from mdlgui.engine.base.one_thread import one_thread


def threads():
    return [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]


def test_holders_that_overlap_on_two_threads_share_the_limit_and_lift_it():
    with threadpool_limits(2), ThreadPoolExecutor(1) as other:
        before, first, second = threads(), one_thread(), one_thread()
        first.__enter__()
        other.submit(second.__enter__).result()
        first.__exit__(None, None, None)
        assert set(threads()) <= {1}
        other.submit(second.__exit__, None, None, None).result()
        assert threads() == before


LATE_SCIPY = """
from tests.engine.base.test_one_thread import one_thread, threads

with one_thread():
    import scipy.linalg
    with one_thread():
        assert set(threads()) <= {1}, threads()
assert len(set(threads())) <= 1, threads()
"""


def test_a_blas_that_loads_later_is_held_too(request):
    subprocess.run([sys.executable, "-c", LATE_SCIPY], check=True, cwd=request.config.rootpath)
