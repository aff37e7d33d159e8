"""A refusal that has one cause."""

from service.errors import FieldError, InvalidInput


def refusal(code: str, field: str, message: str) -> InvalidInput:
    return InvalidInput(code, message, [FieldError(field, message)])
