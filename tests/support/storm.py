"""Jobs submitted over HTTP while a cluster is broken in seeded order, then an audit of them all."""

import itertools
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from service import limits
from service.errors import Unavailable
from service.store.views import ACTIVE
from tests.support.bodies import tiny_training
from tests.support.cluster import LEASE
from tests.support.servers import wait_until
from tests.support.storm_sites import SiteMaker

CANCEL_RACE = "cancel that races the finish"
MUST_BE_ZERO = (
    "lost jobs",
    "doubled jobs",
    "second or stray models",
    "lost sites",
    "doubled sites",
    "damaged sites",
)


class Storm:
    def __init__(self, cluster, seed):
        self.faults = Counter()
        self._cluster = cluster
        self._random = random.Random(seed)
        self._seeds = itertools.count()
        self._accepted = {}  # job id → its seed, which its model records too
        self._cancel_answers = {}

    def run(self, faults, jobs, on_fault=lambda number: None):
        """Each kind of fault comes once in a round, and waits for a job that it can hit."""
        kinds = [*self._cluster.faults(), CANCEL_RACE]
        rounds = (self._random.sample(kinds, len(kinds)) for _ in itertools.count())
        order = itertools.islice(itertools.chain.from_iterable(rounds), faults)
        self._warm_up()
        sites = SiteMaker(self._cluster)
        with ThreadPoolExecutor(1) as submitter, sites.running():
            for done, name in enumerate(order):
                on_fault(done + 1)
                if name == CANCEL_RACE:
                    self._race_cancel()
                    continue
                due = jobs * (done + 1) // faults - len(self._accepted)
                batch = [submitter.submit(self._submit) for _ in range(due)]
                self._inject(name, *self._cluster.faults()[name])
                for submission in batch:
                    submission.result()
        while len(self._accepted) < jobs:
            self._submit()
        with suppress(TimeoutError):  # the audit counts what is left as lost
            wait_until(lambda: not self._active(), "the queue to empty", timeout=240)
        return self._audit() | sites.audit()

    def _warm_up(self):
        """A first job compiles the kernels, which it could never finish between two faults."""
        self._cluster.api.wait_for_job(self._submit(), timeout=600)

    def _submit(self):
        seed = next(self._seeds)
        body, key = tiny_training(seed=seed, preset="paper"), {"Idempotency-Key": str(seed)}
        job = self._cluster.post("/train", 202, json=body, headers=key)
        self._accepted[job["id"]] = seed
        return job["id"]

    def _inject(self, name, fault, part, processes):
        def victim():
            with suppress(Unavailable):
                if not self._cluster.store.jobs.list("queued").total:
                    self._submit()
                return self._cluster.busy_slot(processes)

        with fault(wait_until(victim, f"a job for {name} to hit")):
            if part:
                self._check_outage(part)
            elif "frozen" in name:
                time.sleep(LEASE + 1)
        self.faults[name] += 1
        if part:
            wait_until(lambda: self._readiness()[part], f"the {part} to be back")

    def _readiness(self):
        return self._cluster.api.client.get("/health/ready").json()

    def _check_outage(self, part):
        """Readiness tells, predictions go on, and submitting needs only the database."""
        client = self._cluster.api.client
        wait_until(lambda: not self._readiness()[part], f"the {part}'s outage")
        answer = client.post("/predict/shear-strength", json={"moisture_content_pct": 35})
        assert answer.status_code == 200, answer.text
        if part == "broker":
            self._submit()
        else:
            refusal = client.post("/train", json=tiny_training())
            assert refusal.status_code == 503, refusal.text

    def _race_cancel(self):
        job_id = self._submit()
        store = self._cluster.store

        def begun():
            with suppress(Unavailable):
                return store.jobs.get(job_id).state != "queued"

        wait_until(begun, "the job to start", interval=0.03)
        time.sleep(self._random.uniform(0, self._usual_seconds() * 1.5))
        self._cancel_answers[job_id] = self._cluster.post(f"/train/{job_id}/cancel", 200)["state"]
        self.faults[CANCEL_RACE] += 1

    def _usual_seconds(self):
        jobs = self._cluster.store.jobs.list("succeeded", limit=9).items
        times = sorted((job.finished_at - job.started_at).total_seconds() for job in jobs)
        return times[len(times) // 2] if times else 0

    def _active(self):
        with suppress(Unavailable):
            counts = self._cluster.store.jobs.counts()
            return sum(counts[state] for state in ACTIVE)
        return 1

    def _audit(self):
        """Models are traced by the seed in their document, not by the job id stored beside it."""
        store, everything = self._cluster.store, 100 * limits.PAGE_ROWS
        jobs = {job.id: job for job in store.jobs.list(limit=everything).items}
        models = Counter(
            store.models.document(model.id).provenance.seed
            for model in store.models.list(limit=everything).items
            if not model.starter
        )
        states = Counter(job.state for job in jobs.values())
        succeeded = {job.spec.seed for job in jobs.values() if job.state == "succeeded"}

        def ended_well(job):
            if job.state == "failed":
                return job.error.code == "worker_lost" and job.attempt >= limits.JOB_ATTEMPTS
            if job.id in self._cancel_answers and job.state != self._cancel_answers[job.id]:
                return False
            if job.state == "cancelled":
                return job.id in self._cancel_answers
            return job.state == "succeeded" and models[job.spec.seed] > 0

        return {
            "faults": self.faults.total(),
            "jobs accepted": len(self._accepted),
            "succeeded": states["succeeded"],
            "cancelled": states["cancelled"],
            "failed after three lost attempts": states["failed"],
            "attempts repeated": sum(max(job.attempt - 1, 0) for job in jobs.values()),
            "models": models.total(),
            "lost jobs": sum(i not in jobs or not ended_well(jobs[i]) for i in self._accepted),
            "doubled jobs": len(jobs.keys() - self._accepted.keys()),
            "second or stray models": models.total() - len(succeeded & models.keys()),
        }
