"""Soilcast as users install it: outside the checkout, with only its declared dependencies."""

import shutil
import subprocess
import sys
from zipfile import ZipFile

import docx
import pytest

from service.examples import SYNTHETIC_SITE
from tests.support.bodies import tiny_training
from tests.support.servers import program
from tests.support.service import Service


def run(*command, cwd):
    result = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def repository(checkout, tmp_path_factory):
    """The working files, as one commit."""
    git, folder = program("git"), tmp_path_factory.mktemp("repository")
    for name in run(git, "ls-files", "-co", "--exclude-standard", cwd=checkout).splitlines():
        if (checkout / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(checkout / name, folder / name)
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    for command in (("init",), ("add", "."), (*author, "commit", "--no-gpg-sign", "-m", "All")):
        run(git, *command, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def venv(uv, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    run(uv, "venv", "--python", sys.executable, cwd=folder)
    return folder / ".venv"


@pytest.fixture(autouse=True)
def no_way_to_the_checkout(monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)


@pytest.fixture
def install(uv, venv, tmp_path):
    def install(requirement):
        run(uv, "pip", "uninstall", "--python", venv, "soilcast", cwd=tmp_path)
        run(uv, "pip", "install", "--python", venv, requirement, cwd=tmp_path)

    return install


@pytest.fixture(scope="module")
def wheel(uv, repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(uv, "build", "--wheel", "--out-dir", folder, cwd=repository)
    (built,) = folder.glob("*.whl")
    return built


def assert_writes_a_chapter(venv, folder):
    run(venv / "bin" / "soilcast", "site", "site.ags", "-o", "chapter.docx", cwd=folder)
    chapter = docx.Document(folder / "chapter.docx")
    assert chapter.tables
    assert chapter.inline_shapes


def test_from_the_wheel_it_predicts_trains_and_writes_a_chapter(install, wheel, venv, tmp_path):
    install(wheel)
    # Files of the user's own must not be taken for Soilcast's packages.
    for name in ("worker.py", "service.py"):
        (tmp_path / name).write_text("raise SystemExit('Imported from the current folder.')")

    with Service(tmp_path, command=[str(venv / "bin" / "soilcast")]) as service:
        client, sample = service.client, {"moisture_content_pct": 35}
        assert client.post("/predict/shear-strength", json=sample).json()["value"] > 0
        job = service.wait_for_job(client.post("/train", json=tiny_training()).json()["id"])
        assert job["state"] == "succeeded", service.log
        own = client.post(f"/predict/shear-strength?model={job['model_id']}", json=sample)
        assert own.json()["model"]["id"] == job["model_id"]
        for page in ("/", "/docs", f"/models/{job['model_id']}/report"):
            client.get(page).raise_for_status()
        (tmp_path / "site.ags").write_bytes(client.get("/reference/synthetic-site.ags").content)
    assert_writes_a_chapter(venv, tmp_path)


def test_a_git_url_installs_the_wheels_files_and_writes_a_chapter(
    install, repository, wheel, venv, tmp_path
):
    install(f"git+{repository.as_uri()}")
    (packages,) = venv.glob("lib/*/site-packages")
    with ZipFile(wheel) as built:
        names = [name for name in built.namelist() if not name.endswith("/RECORD")]
        assert [name for name in names if (packages / name).read_bytes() != built.read(name)] == []
    shutil.copy(SYNTHETIC_SITE, tmp_path / "site.ags")
    assert_writes_a_chapter(venv, tmp_path)
