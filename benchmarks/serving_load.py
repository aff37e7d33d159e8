"""Load from `wrk`, pinned to one core so that the server can have the other."""

import json
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

SERVER_CORE, LOAD_CORE = sorted(os.sched_getaffinity(0))[:2]
ON_SERVER_CORE = ["taskset", "-c", str(SERVER_CORE)]

_WRK_SCRIPT = """
local requests, turn = {}, 0
function init(args)
  for body in io.lines(args[1]) do
    table.insert(requests, wrk.format("POST", nil, {["Content-Type"] = "application/json"}, body))
  end
end
function request()
  turn = turn % #requests + 1
  return requests[turn]
end
function done(run, latency)
  local e = run.errors
  local failed = e.connect + e.read + e.write + e.status + e.timeout
  print("RESULT", run.requests, run.duration, failed, latency:percentile(99))
end
"""


@dataclass
class Load:
    requests: int
    rate: float
    failed: int
    p99_ms: float


def load(folder: Path, url: str, bodies: list[dict], seconds: int) -> Load:
    (folder / "load.lua").write_text(_WRK_SCRIPT)
    (folder / "bodies").write_text("\n".join(map(json.dumps, bodies)))
    wrk = ["wrk", "-t1", "-c16", f"-d{seconds}s", "-s", "load.lua", url, "--", "bodies"]
    output = subprocess.check_output(["taskset", "-c", str(LOAD_CORE), *wrk], cwd=folder, text=True)
    requests, microseconds, failed, p99 = map(int, re.split(r"RESULT\s", output)[1].split())
    return Load(requests, requests / microseconds * 1e6, failed, p99 / 1000)
