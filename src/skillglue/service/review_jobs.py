"""The review queues that this server holds. They can always be made again: only decisions are stored."""

import threading
from collections import Counter

from skillglue.catalog import Catalog
from skillglue.model import InputError
from skillglue.model.reviews import MAPPINGS, ReviewScope
from skillglue.service import limits
from skillglue.service.review_job import JobState, ReviewJob
from skillglue.service.suggesters import Suggesters
from skillglue.store import Snapshot


class ReviewJobs:
    def __init__(self, suggesters: Suggesters) -> None:
        self._suggesters = suggesters
        self._jobs: dict[ReviewScope, ReviewJob] = {}  # the one that was used last comes last
        self._lock = threading.Lock()

    def listed(self, snapshot: Snapshot) -> list[ReviewJob]:
        with self._lock:
            return [job for job in self._jobs.values() if job.fits(snapshot) and not job.scope.uploaded]

    def open(self, snapshot: Snapshot, scope: ReviewScope, *, may_start: bool) -> ReviewJob | None:
        """The scope's job. One that this server lacks, as after a restart, is made again."""
        with self._lock:
            job = self._jobs.get(scope)
            if job and job.fits(snapshot):
                self._jobs[scope] = self._jobs.pop(scope)
                return job
            if not (may_start or scope.uploaded):
                return None
            job = self._replace(snapshot, scope)
        job.wait_briefly()
        return job

    def start(self, snapshot: Snapshot, scope: ReviewScope) -> ReviewJob:
        """Start a job, or let a stopped one go on. A failed or outdated one begins anew."""
        with self._lock:
            job = self._jobs.get(scope)
            if not job or not job.fits(snapshot) or job.state is JobState.FAILED or job.is_outdated(snapshot):
                job = self._replace(snapshot, scope)
            job.start()
        job.wait_briefly()
        return job

    def close(self) -> None:
        with self._lock:
            for job in self._jobs.values():
                job.close()

    def _replace(self, snapshot: Snapshot, scope: ReviewScope) -> ReviewJob:
        if not (scope.is_tags or scope.uploaded or (scope.source and scope.taxonomy)):
            raise InputError("mappings lead from one taxonomy to another. Name both.")
        from skillglue.suggest.reviewing import classes_of

        for name in filter(None, (scope.source, scope.taxonomy)):
            classes_of(snapshot.catalog, name)  # so that a wrong name pushes out no queue
        # A reader may open an uploaded table's queue, which must not push out anyone's suggestions.
        others = [key for key, job in self._jobs.items() if key != scope and not key.uploaded]
        surplus = [] if scope.uploaded else others[: max(0, len(others) + 1 - limits.REVIEW_QUEUES)]
        for key in [
            key for key, job in self._jobs.items() if key in (scope, *surplus) or not job.fits(snapshot)
        ]:
            self._jobs.pop(key).close()
        job = self._jobs[scope] = ReviewJob(scope, snapshot, self._suggesters)
        job.start()
        return job


def count_uploaded(catalog: Catalog) -> dict[ReviewScope, int]:
    """The pending rows of the loaded review tables, by their queue."""
    kinds = Counter(row.relation if row.is_tag else MAPPINGS for row in catalog.pending)
    return {ReviewScope(kind, uploaded=True): count for kind, count in kinds.items()}
