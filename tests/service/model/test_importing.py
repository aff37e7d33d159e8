import json

import pytest

from service.errors import InvalidInput
from service.export.formula.text import formula_text
from service.model.importing import import_document
from service.prediction.predictor import Predictor
from service.starters import FOLDER
from tests.support.training import CLAY, COMPRESSION, STRENGTH, ask, retired, starter


def released(target=STRENGTH):
    return json.loads((FOLDER / "retired" / "1.0.0" / f"{target}.json").read_bytes())


def users_own():
    """Of format 1, and no starter."""
    content = released()
    content["metrics"]["training"]["rmse"] += 1
    return content


def exported():
    return json.loads(starter().document.model_dump_json())


def other_intercept(content):
    content["equation"]["components"][0]["output_bias"] += 1


def adjusted(content):
    content["equation"]["adjustment"]["intercept"] = 1.0


def zero_widths(content):
    widths = content["intervals"]["half_widths"]
    widths[:] = [[0.0] * len(row) for row in widths]


def other_target(content):
    content["target"] = COMPRESSION


@pytest.mark.parametrize(
    ("source", "edit"),
    [
        *(
            (each, edit)
            for each in (exported, released)
            for edit in (other_intercept, other_target)
        ),
        *(
            (each, edit)
            for each in (exported, released, users_own)
            for edit in (adjusted, zero_widths)
        ),
        (exported, lambda content: content.pop("checksum")),
    ],
)
def test_an_edited_file_is_refused(source, edit):
    content = source()
    edit(content)
    with pytest.raises(InvalidInput) as refusal:
        import_document(json.dumps(content).encode())
    assert refusal.value.code == "edited_model"


def test_layout_the_spelling_of_numbers_and_a_name_are_no_edit():
    def as_javascript(text):
        return int(number) if (number := float(text)).is_integer() else number

    content = json.loads(starter().document.model_dump_json(), parse_float=as_javascript)
    text = json.dumps(content | {"name": "Mine"}, indent=2, sort_keys=True)
    assert import_document(text.encode()) == starter().document.model_copy(update={"name": "Mine"})


@pytest.mark.parametrize("target", [STRENGTH, COMPRESSION])
def test_a_released_starter_is_known_to_be_whole(target):
    assert import_document(released(target)) == retired(target).document


def test_a_file_that_cannot_be_checked_stays_marked_as_unvalidated():
    content = users_own()
    other_intercept(content)
    document = import_document(import_document(content).model_dump_json().encode())
    assert ask(Predictor(document, "id"), CLAY)["model"]["unverified"]
    assert "unvalidated" in document.metrics.validation.meaning
    assert "Unvalidated" in formula_text(document, "id")


@pytest.mark.parametrize("part", ["equation", "intervals", "domain", "target", "metrics"])
@pytest.mark.parametrize("value", [None, [], {}, "x"])
def test_a_damaged_file_of_format_1_is_refused(part, value):
    with pytest.raises(InvalidInput) as refusal:
        import_document(released() | {part: value})
    assert refusal.value.code == "invalid_model"
