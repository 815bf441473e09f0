"""Crew: keeps every chain of a run in a worker's hands until it reaches a given row."""

import queue
import time
import uuid
from concurrent.futures import Future

import cloudpickle

from mcmc_tui.runs.executors import Workers
from mcmc_tui.runs.ledger import Ledger
from mcmc_tui.runs.spec import RunSpec
from mcmc_tui.runs.task import Delivery, Order, Recipe, fulfil

_SECONDS_A_BYTE = 1e-7  # a slice lasts at least this much for each byte that its order carries


class Crew:
    """Chains take turns in the workers' queue, so all of them grow, however few the cores."""

    def __init__(self, spec: RunSpec, workers: Workers, ledger: Ledger, build: str | None = None) -> None:
        self.workers, self._ledger = workers, ledger
        run = uuid.uuid4().hex
        self._recipe = Recipe(cloudpickle.dumps(spec), run, build or run)
        self._is_built_in = spec.is_built_in
        share = min(1.0, 4 * workers.cores / spec.chains)
        self._slice = max(workers.slice_seconds * share, len(self._recipe.spec) * _SECONDS_A_BYTE)
        self._rates: dict[int, float] = {}  # of the chains that have been opened
        self._out: dict[Future[Delivery], int] = {}
        self._arrivals: queue.SimpleQueue[tuple[Future[Delivery], float] | None] = queue.SimpleQueue()
        self._heard_at: dict[int, float] = {}

    @property
    def is_ready(self) -> bool:
        """Whether some worker has built the model."""
        return bool(self._rates)

    @property
    def is_busy(self) -> bool:
        return bool(self._out)

    def has_opened(self, chain: int) -> bool:
        return chain in self._rates

    def send(self, until: int) -> None:
        working = set(self._out.values())
        for index, chain in enumerate(self._ledger.chains):
            is_open = self.has_opened(index)
            if index in working or (is_open and chain.rows >= until):
                continue
            order = Order(self._recipe, index, chain.state, until * is_open, self._slice, self._rates.get(index, 0.0))
            future = self.workers.submit(fulfil, order)
            self._out[future] = index
            future.add_done_callback(lambda done: self._arrivals.put((done, time.perf_counter())))

    def receive(self, timeout: float | None) -> None:
        """Enter what has arrived, waiting for the first of it or for `wake`. Raises a chain's fault."""
        try:
            arrival = self._arrivals.get(timeout=timeout)
            while True:
                if arrival and arrival[0] in self._out:
                    self._enter(*arrival)
                arrival = self._arrivals.get_nowait()
        except queue.Empty:
            return

    def wake(self) -> None:
        self._arrivals.put(None)

    def dismiss(self) -> None:
        # A compile of our own kernels is left to finish: the next run would only start it again.
        patience = None if self._is_built_in and not self.is_ready else 0.5 + self._slice
        for future in self._out:
            self.workers.abandon(future, patience=patience)
        self._out, self._heard_at = {}, {}

    def silences(self) -> dict[int, float]:
        """For each chain in a worker's hands, the seconds since it was first seen there."""
        now = time.monotonic()
        running = [index for future, index in self._out.copy().items() if future.running()]
        return {index: now - self._heard_at.setdefault(index, now) for index in running}

    def _enter(self, future: Future[Delivery], arrived: float) -> None:
        index = self._out.pop(future)
        self._heard_at.pop(index, None)
        delivery = future.result()
        self._ledger.enter(index, delivery, arrived)
        self._rates[index] = delivery.rate
        if delivery.fault:
            raise delivery.fault
