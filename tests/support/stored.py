"""Synthetic things to put into a store."""

import functools

from service.export.delimited import records_to_csv
from service.intake.options import Upload
from service.soil.synthetic import synthetic_records
from service.starters import starter_models
from service.store import tables
from service.studies.results import Curve, Scores, Trial, TrialResult
from service.studies.spec import StudySpec
from service.training.outcome import Trained
from service.training.spec import TrainingSpec
from service.workflows import submit
from service.workflows.datasets import read_dataset

RECORDS = synthetic_records(60)
TARGET = "shear-strength"


@functools.cache
def trained():
    """Any valid model will do for the store."""
    return Trained(next(model for _, model in starter_models() if model.target == TARGET), [])


def add_dataset(store, records=RECORDS):
    uploads = [Upload("synthetic.csv", records_to_csv(records))]
    return store.datasets.add("synthetic", uploads, read_dataset(uploads))


def submit_job(store, seed=0, key=None):
    return submit.submit_job(store, TrainingSpec(target=TARGET, seed=seed), None, RECORDS, key)


def submit_study(store, key=None):
    """Three steps, of two trials each."""
    spec = StudySpec(
        kind="lca-steps",
        target="compression-coefficient",
        seeds=1,
        populations=[10, 20],
        success_probabilities=[0.4, 0.8],
    )
    return submit.submit_study(store, spec, None, RECORDS, key)


def trial_result(claim):
    scores = Scores(rows=10, rmse=1, mae=1, r2=0, rmse_ln=1, non_positive=0)
    return TrialResult(
        trial=Trial.model_validate(claim.spec),
        **dict.fromkeys(("training", "validation", "test", "baseline"), scores),
        fitness=1,
        curve=Curve(iterations=[1], fitness=[1]),
        evaluations=1,
        seconds=1,
    )


def outlive_leases(store):
    with store.database.write() as connection:
        for table in (tables.jobs, tables.workers):
            connection.execute(table.update().values(lease_until=0))
    store.leases.expire()


def contents(store):
    """Every row but the workers', in order, without the numbers that only order them."""
    with store.database.read() as connection:
        return {
            table.name: [
                {name: value for name, value in row.items() if name != "number"}
                for row in connection.execute(
                    table.select().order_by(*table.primary_key)
                ).mappings()
            ]
            for table in tables.metadata.sorted_tables
            if table is not tables.workers
        }
