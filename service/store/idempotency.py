"""Knowing a repeated request by its Idempotency-Key, so that it makes nothing twice."""

from dataclasses import dataclass

from service.errors import Conflict, FieldError, invalid_fields
from service.text import text_fault


@dataclass(frozen=True, slots=True)
class Idempotency:
    key: str
    request_hash: str  # SHA-256, in hexadecimal

    def __post_init__(self) -> None:
        if fault := text_fault(self.key) if self.key else "It is empty.":
            raise invalid_fields([FieldError("Idempotency-Key", fault)])


def key_reused(made: str) -> Conflict:
    message = f"This Idempotency-Key made {made}, from another request. Use a new key."
    return Conflict("idempotency_key_reused", message)
