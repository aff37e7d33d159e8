"""One writer and one line in the registry are all that a new format of results needs."""

import shutil
from pathlib import Path

import service
from tests.support.service import Service

WRITER = """
def write_list(predictions):
    return "".join(f"- {a['value']:.3f}\\n" for a in predictions.answers[0].by_table[0]).encode()
"""
ENTRY = '        ResultFormat("md", "Markdown", "text/markdown", write_list),\n'


def test_a_new_format_is_listed_and_served(tmp_path):
    # A command that is run with -m finds the copy in its own folder first.
    for folder in ("service", "alembic"):
        shutil.copytree(Path(service.__file__).parents[1] / folder, tmp_path / folder)
    registry = tmp_path / "service/export/results/formats.py"
    start = "    for format in (\n"
    source = registry.read_text("utf-8").replace(start, start + ENTRY)
    registry.write_text(
        source.replace("\nRESULT_FORMATS =", f"{WRITER}\nRESULT_FORMATS ="), "utf-8"
    )

    with Service(tmp_path, worker=False) as running:
        client, route = running.client, "/predict/shear-strength"
        assert "md" in [
            entry["name"] for entry in client.get("/reference").json()["result_formats"]
        ]
        reply = client.post(f"{route}/file?format=md", files={"file": ("lab.csv", "w\n24\n")})
        alone = client.post(route, json={"moisture_content_pct": 24}).json()
    assert reply.text == f"- {alone['value']:.3f}\n"
    assert reply.headers["content-type"].startswith("text/markdown")
    assert '.md"' in reply.headers["content-disposition"]
