from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from core.runtime.device import choose_device, device_name, one_core, run_with_cpu_fallback
from core.runtime.errors import InputError
from core.runtime.progress import Progress


@pytest.fixture
def has_cuda(monkeypatch):
    def pretend(present):
        monkeypatch.setattr(torch.cuda, "is_available", lambda: present)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)

    return pretend


def test_a_device_that_is_not_there_is_refused(has_cuda):
    has_cuda(False)
    assert device_name() == "CPU"
    with pytest.raises(InputError, match="no cuda device"):
        choose_device("cuda")


def test_work_that_fills_the_graphics_memory_is_done_on_the_cpu(has_cuda):
    def work(device):
        if choose_device(device).type == "cuda":
            raise torch.OutOfMemoryError("CUDA out of memory.")
        return device

    has_cuda(True)
    warnings = []
    assert run_with_cpu_fallback(work, "auto", Progress(warn=warnings.append)) == "cpu"
    assert "out of memory" in warnings[0]


def test_other_failures_are_not_hidden(has_cuda):
    has_cuda(True)
    with pytest.raises(RuntimeError, match="size"):
        run_with_cpu_fallback(lambda _: torch.ones(2) @ torch.ones(3), "auto", Progress())


def test_one_core_limits_only_its_own_thread_and_only_meanwhile():
    before = torch.get_num_threads()
    with one_core(), ThreadPoolExecutor(1) as pool:
        assert torch.get_num_threads() == 1
        assert pool.submit(torch.get_num_threads).result() == before
    assert torch.get_num_threads() == before
