import re

from service.soil.quantities import EVIDENCE
from tests.support.problems import assert_problem

TABLE = ("a.csv", "Borehole,Depth (m),Moisture content (%)\nBH1,3,25\n")


def test_a_form_built_from_the_reference_alone_is_answered(idle_service):
    http = idle_service.client
    reference = http.get("/reference").json()
    inputs = {entry["name"]: entry for entry in reference["inputs"]}
    assert {entry["group"] for entry in inputs.values()} == {
        group["name"] for group in reference["input_groups"]
    }
    assert {name for name, entry in inputs.items() if entry["evidence"]} == set(EVIDENCE)

    sample = {"moisture_content_pct": 25, "consistency": inputs["consistency"]["levels"][3]}
    for target in reference["targets"]:
        for unit in target["quantity"]["units"]:
            query = {"unit": unit, "correlations": True}
            answer = http.post(f"/predict/{target['name']}", json=sample, params=query).json()
            assert answer["unit"] == unit
            assert {entry["name"] for entry in answer["correlations"]} == {
                entry["name"]
                for entry in reference["correlations"]
                if entry["target"] == target["name"] and set(entry["needs"]) <= sample.keys()
            }

    for format in reference["result_formats"]:
        reply = http.post(f"/predict/all/file?format={format['name']}", files={"file": TABLE})
        assert re.search(rf"a-predictions\.{format['name']}$", reply.headers["content-disposition"])
    assert_problem(http.post("/predict/all/file?format=pdf", files={"file": TABLE}), 422)


def test_it_says_which_options_each_algorithm_reads(idle_service):
    reference = idle_service.client.get("/reference").json()
    options = reference["algorithm_options"]
    assert list(options) == reference["algorithms"]
    network, fuzzy = options["alo-ann"], options["lca-anfis"]
    assert (network["paper"]["population"], network["robust"]["population"]) == (400, None)
    assert network["paper"].keys() ^ fuzzy["paper"].keys() == {"hidden", "rules"}
