"""JSON that a route parses for itself."""

from typing import Any

from pydantic_core import from_json

from service.errors import FieldError, InvalidInput


def parse_json(text: str | bytes, field: str = "body") -> Any:
    """NaN is let through, so that the check of a sample can name the field that holds it."""
    try:
        return from_json(text, allow_inf_nan=True)
    except (ValueError, TypeError) as error:
        message = f"This is not valid JSON: {error}."
        raise InvalidInput(
            "invalid_json", f"{field}: {message}", [FieldError(field, message)]
        ) from None
