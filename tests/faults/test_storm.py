import pytest

from tests.support.cluster import Cluster
from tests.support.service import DEPLOYMENTS
from tests.support.storm import MUST_BE_ZERO, Storm


@pytest.mark.parametrize("deployment", DEPLOYMENTS)
def test_every_fault_once_loses_no_job_and_doubles_no_model(deployment, tmp_path):
    with Cluster(tmp_path, deployment) as cluster:
        kinds = len(cluster.faults()) + 1
        storm = Storm(cluster, seed=0)
        audit = storm.run(faults=kinds, jobs=20)
        logs = "".join(process.log for process in cluster.processes)

    assert len(storm.faults) == kinds
    assert not any(audit[name] for name in MUST_BE_ZERO), audit
    assert audit["succeeded"] > audit["jobs accepted"] / 2, audit
    assert audit["sites made"] > 1, audit
    assert audit["attempts repeated"] > 0, "No fault hit a running job."
    assert not [password for password in cluster.settings.passwords() if password in logs]
