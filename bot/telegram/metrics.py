"""What the bot counts for Prometheus. No label says anything of a diner."""

from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from telegram.error import TelegramError


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.updates = Counter(
            "goodfork_updates", "Updates, by what became of them", ["outcome"], registry=registry
        )
        self.errors = Counter(
            "goodfork_telegram_errors", "Failed calls of the Bot API", ["error"], registry=registry
        )
        self.seconds = Histogram(
            "goodfork_answer_seconds", "From receiving an update to its answer", registry=registry
        )
        self.waiting = Gauge("goodfork_updates_waiting", "Stored, not answered", registry=registry)
        self.generation = Gauge("goodfork_generation", "The build being served", registry=registry)

    @contextmanager
    def counting_errors(self) -> Iterator[None]:
        try:
            yield
        except TelegramError as error:
            self.errors.labels(type(error).__name__).inc()
            raise
