"""The two servers that Soilcast's request rate is set beside."""

import json
import sys
from pathlib import Path

from benchmarks.harness import peer_python

_EMPTY_ROUTE = """
from fastapi import FastAPI

app = FastAPI()


@app.post("/empty")
async def empty():
    return {}
"""

# The first paper's 10-5-1 network and nothing else: no checks, no interval.
_MLSERVER_MODEL = """
import numpy as np
from mlserver import MLModel
from mlserver.codecs import NumpyCodec
from mlserver.types import InferenceResponse


class Network(MLModel):
    async def load(self):
        rng = np.random.default_rng(0)
        self.hidden, self.bias, self.output = rng.random((10, 5)), rng.random(5), rng.random(5)
        return True

    async def predict(self, payload):
        y = np.tanh(NumpyCodec.decode_input(payload.inputs[0]) @ self.hidden + self.bias)
        output = NumpyCodec.encode_output("y", y @ self.output)
        return InferenceResponse(model_name=self.name, outputs=[output])
"""

MLSERVER_PATH = "/v2/models/network/infer"
MLSERVER_BODY = {
    "inputs": [{"name": "x", "shape": [1, 10], "datatype": "FP64", "data": [0.5] * 10}]
}


def empty_route_command(folder: Path, port: int) -> list[str]:
    """Under the same uvicorn, event loop and HTTP parser as Soilcast, with the access log off."""
    (folder / "empty.py").write_text(_EMPTY_ROUTE)
    quiet = ["--no-access-log", "--no-proxy-headers", "--no-server-header", "--log-level=error"]
    return [sys.executable, "-m", "uvicorn", "empty:app", f"--port={port}", *quiet]


def mlserver_command(folder: Path, http_port: int, grpc_port: int) -> list[str]:
    """Set up for its best rate on one core: no worker processes, access log or metrics."""
    python = peer_python("mlserver", "mlserver==1.7.*", "httptools")
    (folder / "network.py").write_text(_MLSERVER_MODEL)
    model = {"name": "network", "implementation": "network.Network"}
    (folder / "model-settings.json").write_text(json.dumps(model))
    settings = {
        "host": "127.0.0.1",
        "http_port": http_port,
        "grpc_port": grpc_port,
        "parallel_workers": 0,
        "debug": False,
        "metrics_endpoint": None,
    }
    (folder / "settings.json").write_text(json.dumps(settings))
    return [str(python.with_name("mlserver")), "start", str(folder)]
