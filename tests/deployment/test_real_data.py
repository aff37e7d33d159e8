import pytest

from tests.support.service import DEPLOYMENTS, Service, deployment
from tests.support.training import QUICK

TABLES = {"shear-strength": "shear*.csv", "compression-coefficient": "compression*.csv"}


@pytest.mark.parametrize("name", DEPLOYMENTS)
def test_a_trained_model_answers_the_same_after_a_restart(name, real_data, tmp_path):
    with deployment(name) as settings, Service(tmp_path, **settings) as service:
        client, questions = service.client, {}
        for target, pattern in TABLES.items():
            (table,) = real_data.glob(pattern)
            upload = client.post("/datasets", files={"files": (table.name, table.read_bytes())})
            dataset = upload.raise_for_status().json()
            request = {"target": target, "dataset_id": dataset["id"], "options": QUICK}
            job = service.wait_for_job(client.post("/train", json=request).json()["id"])
            assert job["state"] == "succeeded", job["error"]
            assert job["curve"]
            samples = client.get(f"/datasets/{dataset['id']}/samples").json()["items"]
            questions[f"/predict/{target}/batch?model={job['model_id']}"] = {"samples": samples}

        def answers():
            return [
                client.post(url, json=body).json()["results"] for url, body in questions.items()
            ]

        before = answers()
        service.restart()
        assert answers() == before
    assert all(sum("value" in answer for answer in results) > 50 for results in before)
