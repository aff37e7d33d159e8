"""Accepting a job or a study. What cannot succeed is refused now, and not by a worker."""

import hashlib
from collections.abc import Sequence
from typing import TypeVar

import orjson

from service.soil.checking import check_samples
from service.soil.sample import Record, Sample
from service.store import Store
from service.store.idempotency import Idempotency
from service.store.submission import Submission
from service.store.views import Job, Study
from service.studies.plan import check_study, expected_trials, next_trials
from service.studies.spec import StudySpec
from service.training.checks import check_training
from service.training.spec import TrainingSpec

Spec = TypeVar("Spec", TrainingSpec, StudySpec)


def submit_job(
    store: Store,
    spec: TrainingSpec,
    dataset_id: str | None = None,
    records: Sequence[Record] | None = None,
    idempotency_key: str | None = None,
    name: str | None = None,
) -> Job:
    """The new job, or the one that the same request made before.

    Give `dataset_id` or `records`. `name` is for its model.
    """
    submission, samples = _receive(spec, dataset_id, records, idempotency_key, name)
    job_id = store.jobs.earlier(submission)
    if job_id is None:
        if dataset_id is not None:
            spec, samples = _with_dataset(store, spec, dataset_id)
        check_training(spec, samples)
        job_id = store.jobs.add(submission, spec, name)
    return store.jobs.get(job_id)


def submit_study(
    store: Store,
    spec: StudySpec,
    dataset_id: str | None = None,
    records: Sequence[Record] | None = None,
    idempotency_key: str | None = None,
) -> Study:
    """As `submit_job`. The first step is queued at once."""
    submission, samples = _receive(spec, dataset_id, records, idempotency_key)
    study_id = store.studies.earlier(submission)
    if study_id is None:
        if dataset_id is not None:
            spec, samples = _with_dataset(store, spec, dataset_id)
        check_study(spec, samples)
        trials, expected = next_trials(spec, samples, ()), expected_trials(spec, samples)
        study_id = store.studies.add(submission, spec, trials, expected)
    return store.studies.get(study_id)


def _receive(
    spec: Spec,
    dataset_id: str | None,
    records: Sequence[Record] | None,
    key: str | None,
    name: str | None = None,
) -> tuple[Submission, list[Sample]]:
    """With the samples that came inline, checked."""
    samples = check_samples(records or ())
    sent = None if key is None else Idempotency(key, _request_hash(spec, dataset_id, records, name))
    return Submission(dataset_id, records, sent), samples


def _request_hash(
    spec: Spec, dataset_id: str | None, records: Sequence[Record] | None, name: str | None
) -> str:
    # Without defaults, so that an option added by an upgrade leaves the hash as it was.
    options = spec.model_dump(mode="json", exclude_defaults=True) | ({"name": name} if name else {})
    request = [options, dataset_id and ascii(dataset_id), records]
    return hashlib.sha256(orjson.dumps(request, option=orjson.OPT_SORT_KEYS)).hexdigest()


def _with_dataset(store: Store, spec: Spec, dataset_id: str) -> tuple[Spec, list[Sample]]:
    stated = store.datasets.summary(dataset_id).measurements.get(spec.target)
    spec = spec.model_copy(update={"measurement": spec.measurement or stated})
    return spec, store.datasets.samples(dataset_id)
