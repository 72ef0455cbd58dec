"""Prometheus metrics. A route is labelled by its template, so no label holds a learner's id."""

from collections.abc import Callable

from prometheus_client import CollectorRegistry, Gauge, Histogram, ProcessCollector

from skillglue.store import Replica

_BUCKETS = (0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30)


class Metrics:
    def __init__(self, replica: Replica, store_is_up: Callable[[], bool]) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        labels = ("method", "route", "status")
        self.seconds = Histogram(
            "skillglue_request_seconds", "Time to answer.", labels, registry=self.registry, buckets=_BUCKETS
        )
        gauges = {
            "catalog_revision": ("The revision being served.", lambda: replica.snapshot.revision),
            "objects": ("Learning objects.", lambda: len(replica.snapshot.catalog.objects)),
            "store_up": ("1 if the database answers.", store_is_up),
        }
        for name, (text, read) in gauges.items():
            Gauge(f"skillglue_{name}", text, registry=self.registry).set_function(read)
