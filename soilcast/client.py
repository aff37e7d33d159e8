"""A small typed client for the REST API.

with Client("http://127.0.0.1:8000") as soilcast:
    answer = soilcast.predict("shear-strength", {"moisture_content_pct": 28})
"""

import json
import time
import uuid
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self, TypedDict, TypeVar, Unpack, cast
from urllib.parse import quote

import httpx

from service.prediction.answer import Answer

Json = dict[str, Any]
Sample = Mapping[str, str | float | bool | None]

_RETRY_STATUSES = (429, 502, 503, 504)
_ENDED = ("succeeded", "failed", "cancelled")


class Asking(TypedDict, total=False):
    model: str
    coverage: float
    unit: str
    extrapolate: bool
    explain: bool


class Reading(TypedDict, total=False):
    mapping: Mapping[str, str | None]
    units: Mapping[str, str]
    sites: Mapping[str, str]
    strength_test: Literal["triaxial", "vane"]
    decimal: Literal[".", ","]


class Fault(TypedDict):
    code: str
    detail: str


class Refusal(TypedDict):
    error: Fault


class Dataset(TypedDict):
    id: str
    samples: dict[str, int]
    report: Json


class Work(TypedDict):
    id: str
    state: Literal["queued", "running", "succeeded", "failed", "cancelled"]
    progress: float
    error: Fault | None
    notice: str | None


class Job(Work):
    model_id: str | None


class Study(Work):
    table: Json


W = TypeVar("W", bound=Work)


class SoilcastError(Exception):
    """A refusal, or work that ended without a result. `problem` is all that the service said."""

    def __init__(self, problem: Mapping[str, Any]) -> None:
        super().__init__(problem)
        self.problem = problem
        self.code: str = problem["code"]
        self.status: int | None = problem.get("status")
        self.errors: list[Json] = problem.get("errors", [])

    def __str__(self) -> str:
        return str(self.problem["detail"])


class Client:
    """Retries a request only where a repeat cannot do anything twice."""

    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        key: str | None = None,
        *,
        timeout: float = 300,
        retries: int = 5,
    ) -> None:
        self._http = httpx.Client(
            base_url=url,
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=httpx.Timeout(timeout, connect=5),
        )
        self._retries = retries

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def predict(self, target: str, sample: Sample, **asking: Unpack[Asking]) -> Answer:
        response = self._send("POST", _path("predict", target), json=dict(sample), params=asking)
        return cast(Answer, response.json())

    def predict_batch(
        self, target: str, samples: Sequence[Sample], **asking: Unpack[Asking]
    ) -> list[Answer | Refusal]:
        # Sent as NaN, a missing value costs its own row; httpx's encoder would refuse the batch.
        body = json.dumps({"samples": [dict(sample) for sample in samples]})
        response = self._send(
            "POST", _path("predict", target, "batch"), content=body, params=asking
        )
        return cast(list[Answer | Refusal], response.json()["results"])

    def predict_file(
        self,
        target: str,
        file: str | Path,
        format: Literal["csv", "xlsx", "json"] = "xlsx",
        reading: Reading | None = None,
        **asking: Unpack[Asking],
    ) -> bytes:
        return self._send(
            "POST",
            _path("predict", target, "file"),
            params={"format": format, **asking},
            files={"file": (Path(file).name, Path(file).read_bytes())},
            data=_form(reading or {}),
        ).content

    def upload(
        self, *files: str | Path, name: str | None = None, **reading: Unpack[Reading]
    ) -> Dataset:
        parts = [("files", (Path(file).name, Path(file).read_bytes())) for file in files]
        data = _form({**reading, "name": name})
        response = self._send("POST", "/datasets", repeatable=False, files=parts, data=data)
        return cast(Dataset, response.json())

    def train(self, target: str, **request: Any) -> Job:
        """Takes the other fields of POST /train, such as `dataset_id`, `samples` and `options`."""
        return cast(Job, self._submit("/train", {"target": target, **request}))

    def job(self, job_id: str) -> Job:
        return cast(Job, self._send("GET", _path("train", job_id)).json())

    def cancel(self, job_id: str) -> Job:
        return cast(Job, self._send("POST", _path("train", job_id, "cancel")).json())

    def wait(
        self, job_id: str, timeout: float | None = None, watch: Callable[[Job], None] | None = None
    ) -> Job:
        """Returns the job once it has succeeded. Raises if it fails, is cancelled or times out."""
        return _wait(lambda: self.job(job_id), timeout, watch)

    def model(self, model_id: str) -> Json:
        return cast(Json, self._send("GET", _path("models", model_id)).json())

    def promote(self, model_id: str) -> Json:
        return cast(Json, self._send("POST", _path("models", model_id, "promote")).json())

    def calibrate(self, model_id: str, **request: Any) -> Json:
        """Takes `samples` or `dataset_id`, and returns the new model."""
        path = _path("models", model_id, "calibrate")
        return cast(Json, self._send("POST", path, repeatable=False, json=request).json())

    def start_study(self, **request: Any) -> Study:
        """Takes the fields of POST /studies."""
        return cast(Study, self._submit("/studies", request))

    def study(self, study_id: str) -> Study:
        return cast(Study, self._send("GET", _path("studies", study_id)).json())

    def cancel_study(self, study_id: str) -> Study:
        return cast(Study, self._send("POST", _path("studies", study_id, "cancel")).json())

    def wait_for_study(
        self,
        study_id: str,
        timeout: float | None = None,
        watch: Callable[[Study], None] | None = None,
    ) -> Study:
        return _wait(lambda: self.study(study_id), timeout, watch)

    def study_report(self, study_id: str) -> str:
        return self._send("GET", _path("studies", study_id, "report")).text

    def _submit(self, path: str, request: Json) -> Any:
        # Every try carries the same key, so a lost reply cannot queue the work twice.
        headers = {"Idempotency-Key": uuid.uuid4().hex}
        return self._send("POST", path, json=request, headers=headers).json()

    def _send(
        self, method: str, path: str, repeatable: bool = True, **parts: Any
    ) -> httpx.Response:
        # If no connection was made, the service has seen nothing.
        safe = httpx.TransportError if repeatable else (httpx.ConnectError, httpx.ConnectTimeout)
        for attempt in range(self._retries):
            pause = 0.25 * 2**attempt
            try:
                response = self._http.request(method, path, **parts)
            except safe:
                time.sleep(pause)
                continue
            if not repeatable or response.status_code not in _RETRY_STATUSES:
                return _checked(response)
            asked = response.headers.get("Retry-After", "")
            time.sleep(min(int(asked), 60) if asked.isdecimal() else pause)
        return _checked(self._http.request(method, path, **parts))


def _checked(response: httpx.Response) -> httpx.Response:
    if response.is_success:
        return response
    if response.headers.get("Content-Type") == "application/problem+json":
        raise SoilcastError(response.json())
    detail = f"The server answered {response.status_code}, and not as Soilcast does."
    raise SoilcastError({"code": "http_error", "status": response.status_code, "detail": detail})


def _wait(fetch: Callable[[], W], timeout: float | None, watch: Callable[[W], None] | None) -> W:
    started = time.monotonic()
    while True:
        work = fetch()
        if watch:
            watch(work)
        if work["state"] == "succeeded":
            return work
        if work["state"] in _ENDED:
            cancelled = {"code": "cancelled", "detail": f"{work['id']} was cancelled."}
            raise SoilcastError(work["error"] or cancelled)
        waited = time.monotonic() - started
        if timeout is not None and waited > timeout:
            raise TimeoutError(f"{work['id']} is still {work['state']}. {work['notice'] or ''}")
        time.sleep(min(0.2 + waited / 20, 2))


def _path(*parts: str) -> str:
    return "".join(f"/{quote(part, safe='')}" for part in parts)


def _form(fields: Mapping[str, object]) -> dict[str, str]:
    return {
        name: value if isinstance(value, str) else json.dumps(value)
        for name, value in fields.items()
        if value is not None
    }
