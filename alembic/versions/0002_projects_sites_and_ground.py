"""Projects, sites and stored ground. A model's rows now go when their dataset does."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_MEASURED = {
    "shear-strength": "shear_strength_kpa",
    "compression-coefficient": "compression_coefficient_per_mpa",
}
_FILE_ENDINGS = (".ags", ".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")

_jobs = sa.table("jobs", sa.column("id"), sa.column("dataset_id"))
_datasets = sa.table("datasets", sa.column("id"), sa.column("name"), sa.column("inline"))
_samples = sa.table("samples", sa.column("dataset_id"), sa.column("record", sa.JSON))
_models = sa.table(
    "models",
    *map(sa.column, ("id", "name", "target", "job_id")),
    *(sa.column(name, sa.JSON) for name in ("summary", "document", "rows")),
)


def upgrade() -> None:
    _add_projects()
    _add_ground()
    _add_sites()
    _keep_promotions()
    _move_model_rows()
    op.add_column("jobs", sa.Column("name", sa.Text))


def _add_projects() -> None:
    for table in ("datasets", "studies", "jobs", "models", "promotions", "keys"):
        op.add_column(table, sa.Column("project", sa.Text))
        op.create_index(f"ix_{table}_project", table, ["project"])
    for table in ("studies", "jobs"):
        with op.batch_alter_table(table) as work:
            unique = f"uq_{table}_idempotency_key"
            work.drop_constraint(unique, type_="unique")
            work.create_unique_constraint(unique, ["idempotency_key", "project"])


def _add_ground() -> None:
    op.add_column("samples", sa.Column("origin", sa.JSON))
    op.create_table(
        "grounds",
        _reference("dataset_id", "datasets", "CASCADE", primary_key=True),
        sa.Column("locations", sa.JSON, nullable=False),
    )


def _add_sites() -> None:
    op.create_table(
        "sites",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("project", sa.Text, index=True),
        sa.Column("name", sa.Text),
        sa.Column("site", sa.Text),
        _reference("dataset_id", "datasets", "SET NULL", index=True),
    )
    op.create_table(
        "site_revisions",
        _reference("site_id", "sites", "CASCADE", primary_key=True),
        sa.Column("revision", sa.Integer, primary_key=True),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("summary", sa.JSON, nullable=False),
        sa.Column("definition", sa.LargeBinary, nullable=False),
        sa.Column("analysis", sa.LargeBinary, nullable=False),
    )


def _keep_promotions() -> None:
    op.add_column("promotions", sa.Column("model_name", sa.Text))
    op.add_column("promotions", sa.Column("chosen", sa.Boolean))
    # A target's first promotion installed its starter. Every later one was someone's choice.
    op.execute(
        "UPDATE promotions SET chosen = "
        "number NOT IN (SELECT min(number) FROM promotions GROUP BY target)"
    )
    with op.batch_alter_table("promotions") as promotions:
        promotions.alter_column("chosen", nullable=False)
        promotions.drop_constraint("fk_promotions_model_id", type_="foreignkey")


def _move_model_rows() -> None:
    model_rows = op.create_table(
        "model_rows",
        _reference("model_id", "models", "CASCADE", primary_key=True),
        _reference("dataset_id", "datasets", "CASCADE", index=True),
        sa.Column("rows", sa.JSON, nullable=False),
    )
    connection = op.get_bind()
    tests = _tests_by_dataset(connection)
    names = dict(connection.execute(sa.select(_datasets.c.id, _datasets.c.name)).all())
    for model_id in connection.scalars(sa.select(_models.c.id)).all():
        this = _models.c.id == model_id
        model = connection.execute(sa.select(_models).where(this)).one()
        dataset_id = _dataset_of(connection, model, tests)
        # A job's model whose dataset is gone holds samples that their owner has deleted.
        if model.rows and (dataset_id or not model.job_id):
            values = {"model_id": model_id, "dataset_id": dataset_id, "rows": model.rows}
            connection.execute(model_rows.insert().values(values))
        name = None if _is_inherited(model, names.get(dataset_id)) else model.name
        summary = {**model.summary, "calibrated": bool(model.document["lineage"])}
        connection.execute(_models.update().where(this).values(name=name, summary=summary))
    with op.batch_alter_table("models") as models:
        models.drop_column("rows")


def _tests_by_dataset(connection: sa.Connection) -> dict[str, set[int]]:
    listed = sa.select(_datasets.c.id).where(sa.not_(_datasets.c.inline))
    tests: dict[str, set[int]] = {}
    for dataset_id in connection.scalars(listed).all():
        records = connection.scalars(sa.select(_samples.c.record).filter_by(dataset_id=dataset_id))
        tests[dataset_id] = {
            _test(record, record[field])
            for record in records
            for field in _MEASURED.values()
            if record.get(field)
        }
    return tests


def _test(labels: dict[str, Any], measured: float) -> int:
    return hash((labels.get("id"), labels.get("site"), labels.get("borehole"), measured))


def _dataset_of(connection: sa.Connection, model: Any, tests: dict[str, set[int]]) -> str | None:
    """Its job's; for a calibration, or if the job was deleted, one that holds all of its tests."""
    if model.job_id:
        return connection.scalar(sa.select(_jobs.c.dataset_id).filter_by(id=model.job_id))
    own = {_test(row["labels"], row["measured"]) for row in model.rows}
    return next((dataset_id for dataset_id, held in tests.items() if own and own <= held), None)


def _is_inherited(model: Any, dataset_name: str | None) -> bool:
    """A job named its model after the dataset, which by default is named after a client's file."""
    if model.job_id:
        return dataset_name is not None or (model.name or "").lower().endswith(_FILE_ENDINGS)
    return bool(model.rows) and (model.name or "").lower().endswith(_FILE_ENDINGS)


def _reference(name: str, table: str, on_delete: str, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, sa.Text, sa.ForeignKey(f"{table}.id", ondelete=on_delete), **options)
