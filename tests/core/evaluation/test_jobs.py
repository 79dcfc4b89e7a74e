"""The commands name their jobs in strings, which no type checker follows."""

import inspect
from pkgutil import resolve_name

import pytest

from studio.commands import evaluate, train


@pytest.mark.parametrize("model", train.JOBS)
def test_each_training_job_exists_and_takes_the_command_s_arguments(model):
    job = train.JOBS[model]
    signature = inspect.signature(resolve_name(job.function))
    signature.bind("data", "out", "progress", **dict.fromkeys(job.options))


@pytest.mark.parametrize("model", evaluate.JOBS)
def test_each_evaluation_job_exists_and_takes_the_command_s_arguments(model):
    job = evaluate.JOBS[model]
    signature = inspect.signature(resolve_name(job.function))
    signature.bind("data", "progress", **dict.fromkeys(job.options))


@pytest.mark.parametrize("model", evaluate.JOBS)
def test_each_evaluation_job_is_found_by_its_name(model):
    assert evaluate.JOBS[model].function.startswith(f"core.evaluation.{model.replace('-', '.')}")
