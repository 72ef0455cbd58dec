"""Prometheus metrics. A route is labelled by its template, so no label holds a learner's id."""

from functools import cache
from typing import TYPE_CHECKING

from prometheus_client import CollectorRegistry, Gauge, Histogram, ProcessCollector

if TYPE_CHECKING:
    from skillglue.service.state import Service

_BUCKETS = (0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30)


class Metrics:
    def __init__(self, service: "Service") -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        labels = ("method", "route", "status")
        seconds = Histogram(
            "skillglue_request_seconds", "Time to answer.", labels, registry=self.registry, buckets=_BUCKETS
        )
        self.seconds = cache(seconds.labels)
        gauges = {
            "catalog_revision": ("The revision being served.", lambda: service.replica.snapshot.revision),
            "objects": ("Learning objects.", lambda: len(service.replica.snapshot.catalog.objects)),
            "store_up": ("1 if the database answers.", lambda: service.store_is_up),
        }
        for name, (text, read) in gauges.items():
            Gauge(f"skillglue_{name}", text, registry=self.registry).set_function(read)
