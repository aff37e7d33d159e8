import pytest

from service.model.document import parse_document
from service.site.calibrate import calibrate
from service.soil.checking import check_samples
from service.soil.synthetic import synthetic_records
from tests.support.training import COMPRESSION, STRENGTH, starter, train, trained


def calibrated(document):
    field = "shear_strength_kpa"
    tests = [{**record, field: 1.4 * record[field]} for record in synthetic_records(12, 5)]
    return calibrate(document, "parent", check_samples(tests)).document


def blend():
    """Every kind of part in one equation, as `auto` can give."""
    content = trained(STRENGTH).document.model_dump()
    (network,) = content["equation"]["components"]
    fuzzy = trained(STRENGTH, algorithm="lca-anfis").document.model_dump()["equation"]["components"]
    plane = {"kind": "linear", "slopes": network["linear_weights"], "intercept": 3.5, "weight": 1}
    parts = [{**part, "weight": part["weight"] / 3} for part in (network, *fuzzy, plane)]
    content["equation"]["components"] = parts
    return parse_document(content)


MODELS = {
    "strength starter": lambda: starter(STRENGTH).document,
    "compression starter": lambda: starter(COMPRESSION).document,
    "paper network": lambda: trained(STRENGTH, "paper").document,
    "paper anfis": lambda: trained(COMPRESSION, "paper").document,
    "calibrated": lambda: calibrated(starter(STRENGTH).document),
    "calibrated paper": lambda: calibrated(trained(STRENGTH, "paper").document),
    "blend": blend,
    "one input, one rule": lambda: (
        train(
            synthetic_records(40, 0),
            COMPRESSION,
            options={"inputs": ["moisture_content_pct"], "rules": 1},
        ).document
    ),
}


@pytest.fixture(scope="module", params=MODELS)
def document(request):
    return MODELS[request.param]()
