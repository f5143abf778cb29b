"""What a flow run works on, passed beside its parameters: those are stored, and sources hold secrets."""

import os
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import ParamSpec, TypeVar

from topictide.settings.sources import Source
from topictide.step import Outcome
from topictide.workspace import Workspace

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


@dataclass
class Request:
    workspace: Workspace
    sources: tuple[Source, ...] = ()
    # Filled in by the flow, so that they reach the command even if the server has gone by the end.
    flow_run_id: str | None = None
    result: Outcome | Exception | None = None
    task_count: int = 0

    def counted(self, task: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        """A short-lived server must not stop before it has recorded this many tasks."""

        def run(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
            self.task_count += 1
            return task(*arguments, **keywords)

        return run


BY_HAND: ContextVar[Request | None] = ContextVar("request", default=None)


def request_by_hand() -> Request | None:
    return BY_HAND.get()


def served_workspace() -> Workspace:
    """In a deployment's run: the workspace of the `serve` that started it, wherever that now is."""
    return Workspace(Path(os.environ["TOPICTIDE_WORKSPACE"]))
