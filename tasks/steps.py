"""The steps of a run, as tasks."""

from prefect import Task, task
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State, TaskRun

from topictide.errors import InputError
from topictide.orchestration.client import attach, logs_in_ui
from topictide.orchestration.reports import run_artifacts
from topictide.pipeline import perform
from topictide.report.model import Report
from topictide.step import Outcome, Run, Step
from topictide.store.access import publish
from topictide.workspace import Workspace

# Seconds before each new try. Longer outlasts more outages, and keeps other runs waiting meanwhile.
RETRY_DELAYS = [2.0, 20.0]


def is_worth_retrying(task: Task, task_run: TaskRun, state: State) -> bool:
    """Any failure but a mistake in the user's input, which would only happen again."""
    return not isinstance(state.result(raise_on_failure=False), InputError)


@task(cache_policy=NO_CACHE, persist_result=False, task_run_name="{step.name}")
def step_task(step: Step, run: Run) -> Outcome:
    with logs_in_ui():
        return perform(step, run)


def take_step(step: Step, run: Run) -> Outcome:
    """Run a step as a task of its name. A step that uses the network is retried."""
    named = step_task.with_options(name=step.name)
    if step.uses_network:
        named = named.with_options(
            retries=len(RETRY_DELAYS), retry_delay_seconds=RETRY_DELAYS, retry_condition_fn=is_worth_retrying
        )
    return named(step, run)


@task(name="publish", task_run_name="publish", cache_policy=NO_CACHE, persist_result=False)
def publish_copy(workspace: Workspace) -> None:
    with logs_in_ui():
        publish(workspace)


@task(name="show results", task_run_name="show results", cache_policy=NO_CACHE, persist_result=False)
def show_results(workspace: Workspace, failures: dict[str, str], report: Report | None) -> None:
    with logs_in_ui():
        attach(run_artifacts(workspace, failures, report))
