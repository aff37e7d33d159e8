"""What an operator does with the command line."""

import random
import re
import resource
import shlex
import stat
import subprocess

import httpx
import psutil
import pytest

from service.export.delimited import records_to_csv
from service.soil.synthetic import EXAMPLE_FILE, synthetic_records
from tests.support.bodies import tiny_training
from tests.support.servers import Postgres, free_port, program, wait_until
from tests.support.service import NOT_KNOWN_AS_LOOPBACK, Service, environment

SAMPLE = {"moisture_content_pct": 35}


def predict(service, key=None):
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    return service.client.post("/predict/shear-strength", json=SAMPLE, headers=headers)


def test_the_first_key_is_shown_once_and_others_are_made_and_revoked(tmp_path):
    with Service(tmp_path, worker=False, host=NOT_KNOWN_AS_LOOPBACK) as service:
        (curl,) = re.findall(r"curl .*", service.log)
        (first,) = re.findall(r"soilcast_[0-9a-f]+", curl)
        command = [program("curl"), "--noproxy", "*", "--fail", *shlex.split(curl)[1:]]
        assert b'"value"' in subprocess.run(command, capture_output=True, check=True).stdout
        assert predict(service).status_code == 401

        second = service.run(
            "keys", "create", "--name", "page", "--scope", "predict", "--project", "Quay"
        ).stdout.strip()
        wait_until(lambda: predict(service, second).is_success, "the new key to work")
        listing = service.run("keys", "list").stdout
        assert re.fullmatch(
            r"key-\w+ +full .*\nkey-\w+ +predict .* page +\(project quay\)\n", listing
        )
        assert service.run("keys", "revoke", listing.split()[0]).returncode == 0
        wait_until(lambda: predict(service, first).status_code == 401, "the key to be refused")

        service.restart()
        assert re.findall(r"soilcast_[0-9a-f]+", service.log) == [first]

        taken = service.run("serve", "--port", service.port)
        assert taken.returncode == 1
        assert taken.stderr.startswith("Error: Cannot listen")


def test_a_study_and_a_backup_outlast_the_service(tmp_path):
    study = tiny_training(kind="lca-steps", algorithm="lca-ann", seeds=4, populations=[6, 10])
    del study["options"]["population"]
    with Service(tmp_path / "first", worker=False) as first:
        study = first.client.post("/studies", json=study).raise_for_status().json()
        job = first.client.post("/train", json=tiny_training()).json()
        assert "No worker is alive" in job["notice"]
        assert first.run("worker", "--check").returncode == 1
        with first.extra_worker():
            job = first.wait_for_job(job["id"])
            trials = first.client.get(f"/studies/{study['id']}/jobs").json()["items"]
            assert all(job["started_at"] <= (trial["started_at"] or "9") for trial in trials)
            first.client.post(f"/models/{job['model_id']}/promote?force=true").raise_for_status()
        answer = predict(first).json()
        backup = first.run("backup", "-", text=False).stdout

    with Postgres() as postgres:
        url = postgres.new_database()
        second = Service(tmp_path / "second", database_url=url, concurrency=2, worker_nice=3)
        assert second.run("restore", "-", input=backup, text=False).returncode == 0
        with second:
            assert predict(second).json() == answer
            ended = second.wait_for_study(study["id"])
            assert ended["state"] == "succeeded"
            assert ended["job_counts"]["succeeded"] == ended["expected_trials"]
            wait_until(lambda: second.client.get("/health/ready").json()["workers"], "a worker")
            api, *others = second.family()
            assert max(map(psutil.Process.nice, others)) == min(api.nice() + 3, 19)


@pytest.mark.parametrize("command", [("keys", "create"), ("backup", "copy.db")])
def test_a_command_in_the_wrong_folder_makes_no_second_database(tmp_path, command):
    result = Service(tmp_path).run(*command)
    assert result.returncode == 1
    assert "There is no database at" in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_an_unreachable_database_is_explained_without_its_password(tmp_path):
    url = f"postgresql://soilcast:hunter2@127.0.0.1:{free_port()}/soilcast"
    service = Service(tmp_path, database_url=url)
    result = service.run("serve", "--port", service.port)
    assert result.returncode == 1
    assert "Connection refused" in result.stderr
    assert "hunter2" not in result.stderr
    assert "Traceback" not in result.stderr
    with pytest.raises(httpx.ConnectError):
        predict(service)


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    service = Service(tmp_path_factory.mktemp("installation"))
    service.run("migrate").check_returncode()
    return service


def test_a_backup_is_private_whole_and_never_overwrites(installation, tmp_path):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    file, live = tmp_path / "soil.db", installation.data_dir / "soilcast.db"
    failed = installation.run("backup", file, preexec_fn=small_disk)
    assert failed.stderr.startswith(f"Error: {file}: ")
    assert list(tmp_path.iterdir()) == []

    assert str(live) in installation.run("backup", file).stderr
    assert "exists already" in installation.run("backup", file).stderr
    assert list(tmp_path.iterdir()) == [file]
    assert {stat.S_IMODE(path.stat().st_mode) for path in (file, live)} == {0o600}
    assert str(live) in installation.run("restore", file, "--replace").stdout


@pytest.mark.parametrize(
    "command", [("restore", "soil.db", "--replace"), ("train", EXAMPLE_FILE, "--promote")]
)
def test_a_command_given_two_databases_touches_neither(installation, command, tmp_path):
    live = installation.data_dir / "soilcast.db"
    before, env = live.read_bytes(), environment(database_url=f"sqlite:///{live}")
    result = installation.run(*command, "--data-dir", tmp_path / "scratch", env=env)
    assert result.returncode == 1
    assert all(str(place) in result.stderr for place in (live, tmp_path / "scratch"))
    assert (live.read_bytes(), list(tmp_path.iterdir())) == (before, [])


def test_train_names_a_damaged_file_first_and_promotes_a_poor_model_only_by_force(installation):
    records, rng = synthetic_records(40), random.Random(0)
    for record in records:
        record["shear_strength_kpa"] = rng.uniform(10, 300)
    (installation.folder / "noise.csv").write_bytes(records_to_csv(records))
    (installation.folder / "torn.xlsx").write_bytes(b"PK\x03\x04 torn")
    recipe = "--target shear-strength --algorithm anfis --preset paper --promote"
    command = ("train", "noise.csv", "torn.xlsx", *recipe.split())

    refused = installation.run(*command)
    assert "torn.xlsx" in refused.stderr.splitlines()[0]
    assert refused.returncode == 1
    assert "model_worse_than_mean" in refused.stderr
    assert str(installation.data_dir) in refused.stdout
    assert "is now the default" in installation.run(*command, "--force").stdout


def test_a_job_runs_from_a_data_directory_of_any_name_beside_kubernetes_variables(tmp_path):
    data_dir = tmp_path / "my%20data?x=1;#"
    service = Service(tmp_path, data_dir=data_dir, port="tcp://10.96.0.7:8000")
    assert service.run("migrate").returncode == 0
    with service:
        job = service.client.post("/train", json=tiny_training()).json()
        assert service.wait_for_job(job["id"])["state"] == "succeeded"
    assert set(tmp_path.iterdir()) == {data_dir, service.log_file}
