"""Moving studies on: each step is planned when the one before it has ended."""

from service.store import Store
from service.store.studies import EndedStep
from service.studies.plan import next_trials
from service.studies.spec import StudySpec
from service.workflows.failures import describe_failure


def advance_studies(store: Store) -> None:
    """Any process may call this at any time: of several that plan a step, one writes it."""
    for step in store.studies.ended_steps():
        _advance(store, step)


def _advance(store: Store, step: EndedStep) -> None:
    if step.failure:
        store.studies.advance(step, failure=step.failure)
        return
    try:
        trials = next_trials(StudySpec.model_validate(step.spec), step.samples, step.results)
    except Exception as error:
        store.studies.advance(step, failure=describe_failure(error))
    else:
        store.studies.advance(step, trials)
