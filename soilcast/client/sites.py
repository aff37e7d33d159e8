"""The client's calls on sites. Each `query` is that of the route, such as `target` or `unit`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

from soilcast.client.connection import Connection, path
from soilcast.client.types import Json, Refusal, Sample, Site

if TYPE_CHECKING:
    from service.prediction.answer import Answer


class SiteCalls(Connection):
    def create_site(self, **request: Any) -> Site:
        """Takes `dataset_id` or `samples`, and optionally `site`, `name` and `edits`."""
        return cast(Site, self._submit("/sites", request))

    def sites(self, name: str | None = None, site: str | None = None) -> list[Json]:
        return list(self._items("sites", name=name, site=site))

    def site(self, site_id: str, revision: int | None = None) -> Site:
        return cast(Site, self._get("sites", site_id, revision=revision))

    def revise_site(self, site_id: str, **request: Any) -> Site:
        """Takes `edits`, and new `samples` or a `dataset_id`; or else `revert_to`."""
        return cast(Site, self._create(path("sites", site_id, "revisions"), json=request))

    def site_revisions(self, site_id: str) -> list[Json]:
        return list(self._items("sites", site_id, "revisions"))

    def site_parameters(self, site_id: str, **query: Any) -> Json:
        return cast(Json, self._get("sites", site_id, "parameters", **query))

    def site_ground(self, site_id: str, **query: Any) -> Json:
        return cast(Json, self._get("sites", site_id, "ground", **query))

    def site_evidence(self, site_id: str, **query: Any) -> Json:
        return cast(Json, self._get("sites", site_id, "evidence", **query))

    def site_profile(self, site_id: str, borehole: str, **query: Any) -> Json:
        return cast(Json, self._get("sites", site_id, "profile", borehole=borehole, **query))

    def next_tests(self, site_id: str, **query: Any) -> list[Json]:
        return cast(list[Json], self._get("sites", site_id, "next-tests", **query)["samples"])

    def predict_at_site(
        self, site_id: str, target: str, samples: Sequence[Sample], **query: Any
    ) -> "list[Answer | Refusal]":
        return list(self._batch(path("sites", site_id, "predict", target), samples, query))

    def site_report(self, site_id: str, format: str = "docx", **query: Any) -> bytes:
        address = path("sites", site_id, "report")
        return self._send("GET", address, params={"format": format, **query}).content
