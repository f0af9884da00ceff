"""The kernel that the workbook installs. The faults of one show up as missing labs."""

import queue
import random
import time

import pytest
from jupyter_client.manager import start_new_kernel


@pytest.fixture
def kernel():
    manager, client = start_new_kernel()
    # A slow start is greeted more than once. This reads past the spare replies.
    client.kernel_info(reply=True, timeout=60)
    yield client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_a_request_that_crosses_a_reply_is_answered(kernel):
    """Run All sends such requests. ipykernel 7.0 to 7.3 sleep through one in a few hundred."""
    gaps = random.Random(0)
    for pair in range(3000):
        first = kernel.kernel_info()
        time.sleep(gaps.uniform(0, 0.002))
        second = kernel.kernel_info()
        try:
            replies = [kernel.get_shell_msg(timeout=20) for _ in range(2)]
        except queue.Empty:
            pytest.fail(f"The kernel stalled on pair {pair}. Is ipykernel 7.0 to 7.3 installed?")
        assert [reply["parent_header"]["msg_id"] for reply in replies] == [first, second]
