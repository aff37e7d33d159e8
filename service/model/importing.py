"""A model file from outside. Its metrics must be those of the equation that it holds."""

from typing import Any

from service.errors import InvalidInput, refusal
from service.model.checksum import checksum_of
from service.model.document import UNSEALED, ModelDocument, model_content, parse_document
from service.model.equation import Adjustment

# Format 1 has no checksum, but its two starters are known: that of the metrics → that of the whole
_FORMAT_1_STARTERS = {
    "6a91a6f6b1255b650edc26ab9fdcaad3c9122671943442739fcb1e75d3822cea": (
        "471a26550ad144564857ef720bc726251e1bd03828af7ec147a760704287c917"
    ),
    "707163e69f1ec6106f988f216d201b9b4e419dda05983db6ea24165facaae0ba": (
        "fedcbb96137d22e2900f0d8968b49684f551229a8da93f02148261cb134ee648"
    ),
}
_NARROWEST_TRAINED = 1e-3
_UNVERIFIED = (
    "This model was imported from a file with no checksum, so it is unvalidated: nothing shows "
    "that these figures are those of its equation."
)


def import_document(data: bytes | dict[str, Any]) -> ModelDocument:
    content = model_content(data)
    document = parse_document(content)
    if content["format_version"] == 1:
        return _checked_format_1(content, document)
    sealed = {name: value for name, value in content.items() if name not in UNSEALED}
    if content.get("checksum") != checksum_of(sealed):
        raise _edited("checksum", "its checksum does not match")
    return document


def _checked_format_1(content: dict[str, Any], document: ModelDocument) -> ModelDocument:
    if not document.lineage:
        if starter := _FORMAT_1_STARTERS.get(checksum_of(content["metrics"])):
            if checksum_of(content) != starter:
                raise _edited("equation", "it has a starter's metrics, but is not that starter")
            return document
        if document.equation.adjustment != Adjustment():
            raise _edited("equation.adjustment", "it is adjusted, but was never calibrated")
        if min(map(min, document.intervals.half_widths)) < _NARROWEST_TRAINED:
            raise _edited("intervals.half_widths", "no training gives such narrow intervals")
    validation = document.metrics.validation
    meaning = f"{_UNVERIFIED} {validation.meaning}"[:1000]
    metrics = document.metrics.model_copy(
        update={"validation": validation.model_copy(update={"meaning": meaning})}
    )
    return document.model_copy(update={"integrity": "unverified", "metrics": metrics})


def _edited(field: str, sign: str) -> InvalidInput:
    message = (
        f"The model file was edited or damaged: {sign}. Its accuracy and intervals would not hold. "
        "Export it again, or train or calibrate to change a model."
    )
    return refusal("edited_model", field, message)
