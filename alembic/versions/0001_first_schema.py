"""The first schema."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "datasets",
        *_identity(),
        sa.Column("name", sa.Text),
        *_required(inline=sa.Boolean, rows=sa.Integer, samples=sa.JSON),
        *_required(measurements=sa.JSON, files=sa.JSON),
        sa.Column("report", sa.JSON),
    )
    op.create_table("samples", *_part_of_dataset(), *_required(record=sa.JSON))
    op.create_table(
        "uploads", *_part_of_dataset(), *_required(name=sa.Text, content=sa.LargeBinary)
    )
    op.create_table(
        "studies",
        *_identity(),
        *_work(),
        *_required(planned_trials=sa.Integer, expected_trials=sa.Integer),
    )
    op.create_table(
        "jobs",
        *_identity(),
        *_work(),
        _reference("study_id", "studies", "CASCADE", index=True),
        *_required(turn=sa.Integer, attempt=sa.Integer, losses=sa.Integer),
        sa.Column("worker_id", sa.Text),
        sa.Column("lease_until", sa.Double),
        sa.Column("started_at", sa.Double),
        *_required(progress=sa.Double),
        sa.Column("stage", sa.Text),
        sa.Column("curve", sa.JSON),
        sa.Column("result", sa.JSON),
    )
    op.create_index("ix_jobs_state", "jobs", ["state", "turn", "number"])
    op.create_table(
        "models",
        *_identity(),
        sa.Column("name", sa.Text),
        *_required(target=sa.Text, starter=sa.Boolean),
        _reference("job_id", "jobs", "SET NULL", unique=True),
        *_required(summary=sa.JSON, document=sa.JSON, rows=sa.JSON),
    )
    op.create_table(
        "promotions",
        sa.Column("number", sa.Integer, primary_key=True),
        *_required(target=sa.Text),
        _reference("model_id", "models", "CASCADE", nullable=False),
        *_required(promoted_at=sa.Double),
    )
    op.create_table(
        "keys",
        *_identity(),
        sa.Column("name", sa.Text),
        *_required(scope=sa.Text),
        sa.Column("hash", sa.Text, nullable=False, unique=True),
        sa.Column("revoked_at", sa.Double),
    )
    op.create_table(
        "workers",
        sa.Column("id", sa.Text, primary_key=True),
        *_required(host=sa.Text, slots=sa.Integer, lease_until=sa.Double),
    )


def _required(**types: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in types.items()]


def _reference(name: str, table: str, on_delete: str, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, sa.Text, sa.ForeignKey(f"{table}.id", ondelete=on_delete), **options)


def _identity() -> list[sa.Column[Any]]:
    return [
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        *_required(created_at=sa.Double),
    ]


def _work() -> list[sa.Column[Any]]:
    return [
        *_required(state=sa.Text, spec=sa.JSON),
        _reference("dataset_id", "datasets", "SET NULL", index=True),
        sa.Column("idempotency_key", sa.Text, unique=True),
        sa.Column("request_hash", sa.Text),
        sa.Column("error", sa.JSON),
        sa.Column("finished_at", sa.Double),
    ]


def _part_of_dataset() -> list[sa.Column[Any]]:
    return [
        _reference("dataset_id", "datasets", "CASCADE", primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
    ]
