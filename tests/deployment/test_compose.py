"""As near to `docker compose up` as a machine without a container engine gets.

The Dockerfile's steps are replayed under an empty folder, and then each service's own command,
environment and health check run there, against local servers. Images, users, networks and volumes
are only read from the files.
"""

import json
import re
import subprocess
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

from tests.support.bodies import tiny_training
from tests.support.dockerfile import build_image, instructions
from tests.support.processes import Process
from tests.support.servers import Postgres, free_port, program, wait_until
from tests.support.service import NOT_KNOWN_AS_LOOPBACK, environment

OURS = ("api", "worker", "migrate")


@pytest.fixture(scope="module")
def compose(checkout):
    command = [program("docker-compose"), "config", "--format", "json"]
    result = subprocess.run(command, cwd=checkout, env=environment(), capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")
    return json.loads(result.stdout)


def test_the_files_ask_for_a_safe_and_lasting_deployment(compose, checkout):
    services = compose["services"]
    assert services.keys() == {*OURS, "postgres", "redis"}
    for name, service in services.items():
        assert "container_name" not in service, "A fixed name would forbid --scale."
        if name in OURS:
            assert service["build"] == {"context": str(checkout), "dockerfile": "Dockerfile"}
        if name != "migrate":
            assert service["restart"] == "unless-stopped"
            assert service["healthcheck"]["test"]
        if name != "api":
            assert "ports" not in service
            assert all(compose["networks"][net]["internal"] for net in service["networks"])
    assert [port["host_ip"] for port in services["api"]["ports"]] == ["127.0.0.1"]
    volumes = {volume["target"]: volume["type"] for volume in services["postgres"]["volumes"]}
    assert volumes["/var/lib/postgresql/data"] == "volume"
    assert dict(instructions(checkout))["USER"] not in ("0", "root")


def test_the_image_and_each_service_work_when_replayed(compose, checkout, tmp_path):
    image, ports = build_image(checkout, tmp_path), {"6379": free_port(), "8000": free_port()}
    program("redis-server")
    (tmp_path / "secrets").mkdir()

    def local(text):
        for old, new in (
            ("$$", "$"),
            ("/secrets/", f"{tmp_path}/secrets/"),
            ("@postgres:", "@127.0.0.1:"),
            ("//redis:", "//127.0.0.1:"),
            ("0.0.0.0", NOT_KNOWN_AS_LOOPBACK),
            ("exec docker-entrypoint.sh postgres", ""),
        ):
            text = text.replace(old, new)
        return re.sub(r"(?<![^:])\d{4}\b", lambda port: str(ports[port[0]]), text)

    def container(name, command, log=None):
        own = compose["services"][name].get("environment", {})
        env = image | {key: local(value) for key, value in own.items()}
        # At a low priority the worker would crawl while other tests run.
        env |= {"SOILCAST_CONCURRENCY": "1", "SOILCAST_WORKER_NICE": "0"}
        return Process(map(local, command), env, tmp_path / "data" / f"{log or name}.log")

    def succeeds(name, command):
        return container(name, command, "once").start().process.wait(120) == 0

    def healthy(name):
        return succeeds(name, compose["services"][name]["healthcheck"]["test"][1:])

    services, passwords = compose["services"], set()
    for _ in range(2):
        assert succeeds("postgres", services["postgres"]["entrypoint"])
        passwords.add((tmp_path / "secrets" / "database-password").read_text())
    (password,) = passwords
    assert len(password) >= 32

    with ExitStack() as stack:
        postgres = stack.enter_context(Postgres(password))
        postgres.new_database(services["postgres"]["environment"]["POSTGRES_DB"])
        ports["5432"] = postgres.port
        stack.enter_context(
            container("redis", [*services["redis"]["command"], "--bind", "127.0.0.1"])
        )
        for name in ("postgres", "redis"):
            wait_until(lambda name=name: healthy(name), f"{name} to be healthy")
        assert succeeds("migrate", services["migrate"]["command"])
        assert not healthy("api")
        api = stack.enter_context(container("api", services["api"]["command"]))
        worker = stack.enter_context(container("worker", services["worker"]["command"]))
        for name in ("api", "worker"):
            wait_until(lambda name=name: healthy(name), f"{name} to be healthy", interval=2)

        (key,) = re.findall(r"Bearer (\w+)", api.log)
        url = f"http://127.0.0.1:{ports[str(services['api']['ports'][0]['target'])]}"
        client = stack.enter_context(httpx.Client(base_url=url, timeout=120, trust_env=False))
        assert client.get("/models").status_code == 401
        client.headers["Authorization"] = f"Bearer {key}"
        job = client.post("/train", json=tiny_training()).raise_for_status().headers["Location"]
        wait_until(lambda: client.get(job).json()["finished_at"], "the job", 240, interval=0.2)
        assert client.get(job).json()["state"] == "succeeded", worker.log

    assert password not in api.log + worker.log
    assert not list((tmp_path / "app").rglob("*.nbi")), "Kernels were cached in the install."
    assert list(Path(image["NUMBA_CACHE_DIR"]).rglob("*.nbi"))
