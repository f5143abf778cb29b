"""The step that drops old text, where the settings ask for it."""

from topictide.step import Outcome, Run
from topictide.store.database import Store
from topictide.store.upkeep import drop_old_text


def apply_retention(store: Store, run: Run) -> Outcome:
    outcome = Outcome()
    if days := run.workspace.settings.keep_text_days:
        outcome.counts["texts dropped"] = drop_old_text(store, days)
    return outcome
