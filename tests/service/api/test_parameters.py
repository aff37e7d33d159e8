import re

import pytest

from tests.support.bodies import tiny_training
from tests.support.problems import assert_problem

TABLE = ("a.csv", "moisture_content_pct\n20\n")


def test_no_route_ignores_an_unknown_query_parameter(idle_service):
    for method, path in idle_service.operations():
        url = re.sub(r"{\w+}", "0", path.replace("{target}", "shear-strength"))
        for _ in range(2):  # a cached route remembers addresses
            response = idle_service.client.request(method, f"{url}?colour=red")
            assert_problem(response, 422, "invalid_request", "colour")


@pytest.mark.parametrize(
    "url", ["/predict/shear-strength?unit=psf&unit=kPa", "/models/import?name=a&name=b"]
)
def test_a_repeated_parameter_is_refused(idle_service, url):
    response = idle_service.client.post(url, json={"moisture_content_pct": 25})
    assert "only once" in assert_problem(response, 422)["detail"]


def test_a_repeated_or_misspelt_form_field_is_refused(idle_service):
    for data, words in (({"decimal": [".", ","]}, "only once"), ({"unit": "{}"}, "mean units?")):
        response = idle_service.client.post("/datasets", files={"files": TABLE}, data=data)
        assert words in assert_problem(response, 422)["detail"]


def test_a_list_in_a_form_is_a_repeated_field(idle_service):
    table = ("a.csv", "moisture_content_pct,Gs,pH\n20,2.7,6\n")
    form = {"files": {"files": table}, "data": {"extra_inputs": ["Gs", "pH"]}}
    dataset = idle_service.client.post("/datasets", **form).raise_for_status().json()
    (sample,) = idle_service.client.get(f"/datasets/{dataset['id']}/samples").json()["items"]
    assert sample["extra_inputs"] == {"Gs": 2.7, "pH": 6}


@pytest.mark.parametrize(
    ("population", "message"),
    [(-1, r"Must be at least \d+\."), ("many", r"Must be a whole number\.")],
)
def test_a_fault_is_worded_plainly_beside_its_field(idle_service, population, message):
    body = tiny_training(options={"population": population})
    (fault,) = assert_problem(idle_service.client.post("/train", json=body), 422)["errors"]
    assert fault["field"] == "options.population"
    assert re.fullmatch(message, fault["message"])
