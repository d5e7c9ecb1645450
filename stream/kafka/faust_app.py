"""The Faust agent on `posts`. No other module imports Faust.

Faust's costs and its acknowledgements are per record, and it acknowledges a record whose agent failed. So the agent
is given each fetch as one message, Faust's acknowledgements are off, and only confirmed offsets are committed.
"""

import asyncio
import dataclasses
import logging
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import faust
from aiokafka import ConsumerRecord
from confluent_kafka import TopicPartition
from faust.transport.drivers import aiokafka as driver
from faust.transport.utils import DefaultSchedulingStrategy
from faust.types import TP

from stream.kafka import topics
from stream.kafka.cluster import Cluster

Fetch = Sequence[ConsumerRecord]

_RECORDS_A_FETCH = 4000
_BYTES_A_PARTITION = 256 << 10  # compressed; a larger record still comes, alone
_FETCHES_A_BATCH = 4
_SECONDS_BETWEEN_FETCHES = 0.005  # a fetch costs as much as a hundred posts, however few it brings
_COMMIT_SECONDS = 0.5
# Faust drops a message whose offset is below the last one's, and a fetch has no one offset.
_NEVER_DROPPED = 1 << 62


class _WholeFetches(DefaultSchedulingStrategy):
    def iterate(self, records: Mapping[TP, list[Any]]) -> Iterator[tuple[TP, Any]]:
        if fetch := [record for partition in records.values() for record in partition]:
            last = fetch[-1]
            yield (
                TP(last.topic, last.partition),
                dataclasses.replace(last, key=None, value=fetch, offset=_NEVER_DROPPED),
            )


class _AsFetched(faust.Schema):  # type: ignore[type-arg]  # Faust does not make it generic at run time
    def loads_value(self, app: Any, message: Any, **_options: Any) -> Any:
        return message.value


class _ConfirmingConsumer(driver.Consumer):
    logger = logging.getLogger("faust.consumer")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.in_transaction = True  # Faust's one way to read only committed posts
        self.waiting: asyncio.Queue[Fetch] = asyncio.Queue(_FETCHES_A_BATCH)
        self._committing = asyncio.Lock()
        self.uncommitted: dict[TP, int] = {}

    def on_init_dependencies(self) -> list[Any]:
        """No manager of Faust's transactions is needed."""
        return []

    def confirm(self, fetch: Fetch) -> None:
        last_offsets = {record.partition: record.offset for record in fetch}
        self.uncommitted |= {TP(fetch[0].topic, partition): offset + 1 for partition, offset in last_offsets.items()}

    async def commit(self, topics: Any = None, start_new_transaction: bool = True) -> bool:
        async with self._committing:  # Faust's thread dies if it is stopped with a commit under way
            offsets, self.uncommitted = self.uncommitted, {}
            return bool(offsets) and await self._commit(offsets)

    async def wait_empty(self) -> None:
        """Faust calls this before it gives up partitions, and when it stops."""
        await self.waiting.join()
        await self.commit()

    async def getmany(self, timeout: float) -> AsyncIterator[tuple[TP, Any]]:
        await asyncio.sleep(_SECONDS_BETWEEN_FETCHES)
        async for message in super().getmany(timeout):
            yield message

    async def seek_to_committed(self) -> Mapping[TP, int]:
        """Faust discards what it fetched during a rebalance, and would not go back for it before the first commit."""
        committed = await super().seek_to_committed()
        fresh = [partition for partition, offset in committed.items() if not offset]
        starts = await self.earliest_offsets(*fresh) if fresh else {}
        await self.seek_wait(starts)
        return committed

    def on_buffer_full(self, tp: TP) -> None:
        """The short queue already holds fetching back. Faust would also sleep for a second."""

    def verify_event_path(self, now: float, tp: TP) -> None:
        """Faust's warnings of a stall go by its own acknowledgements."""


class _Transport(driver.Transport):
    Consumer = _ConfirmingConsumer


class _App(faust.App):
    logger = logging.getLogger("faust.app")  # or its chatter would pass for ours

    async def on_first_start(self) -> None:
        """Faust would make folders for its tables, and there are none."""


class PostsAgent:
    """Gives batches of records to `handle`, on a thread. Their offsets are committed only after it has returned."""

    def __init__(self, cluster: Cluster, handle: Callable[[Fetch], None], session_seconds: float) -> None:
        self._handle = handle
        self._failure: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._app = _make_app(cluster, session_seconds)
        self._consumer: Any = self._app.consumer
        posts = self._app.topic(cluster.topic(topics.POSTS), schema=_AsFetched(), acks=False)
        self._app.agent(posts, name="detect")(self._detect)

    async def _detect(self, fetches: faust.StreamT[Fetch]) -> None:
        async for fetch in fetches:
            await self._consumer.waiting.put(fetch)

    async def _handle_waiting(self, waiting: asyncio.Queue[Fetch]) -> None:
        """All that came during the last batch is the next one, so a post waits behind one batch at most."""
        while True:
            fetches = [await waiting.get(), *(waiting.get_nowait() for _ in range(waiting.qsize()))]
            records = list(chain.from_iterable(fetches))
            try:
                # No later offset may be committed over a batch that failed.
                if not (self._failure.done() or self._app.should_stop):
                    await asyncio.to_thread(self._handle, records)
                    self._consumer.confirm(records)
            except Exception as error:
                self._failure.set_exception(error)
            for _ in fetches:
                waiting.task_done()

    async def run(self, stop: asyncio.Event) -> None:
        """Until `stop` is set, or something fails. Either way, what was confirmed is committed."""
        running = asyncio.create_task(self._run_app())
        # Apart from the agent, which Faust may cancel and restart in the middle of a batch.
        handling = asyncio.create_task(self._handle_waiting(self._consumer.waiting))
        ends: list[asyncio.Future[Any]] = [running, asyncio.create_task(stop.wait()), self._failure]
        ended, _ = await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        await self._app.stop()
        handling.cancel()
        for end in ended:
            end.result()

    async def _run_app(self) -> None:
        await self._app.start()
        while not (self._app.should_stop or self._app.crashed):
            await asyncio.sleep(0.2)
        raise self._app.crash_reason or RuntimeError("Faust stopped.")

    @property
    def joined(self) -> bool:
        return self._app.rebalancing_count > 0 and not self._app.rebalancing and not self._app.should_stop

    @property
    def partitions(self) -> list[TopicPartition]:
        return [TopicPartition(*at) for at in self._consumer.assignment()] if self.joined else []


def _make_app(cluster: Cluster, session_seconds: float) -> faust.App:
    context = cluster.ssl_context()
    credentials: Any = context and faust.SSLCredentials(context)
    if cluster.sasl:
        credentials = faust.SASLCredentials(
            username=cluster.username, password=cluster.password, mechanism=cluster.sasl, ssl_context=context
        )
    app = _App(
        cluster.topic("detection"),
        loop=asyncio.get_running_loop(),
        broker=[f"kafka://{address}" for address in cluster.addresses],
        broker_client_id="ghotona",
        broker_credentials=credentials,
        broker_commit_interval=_COMMIT_SECONDS,
        broker_session_timeout=session_seconds,
        broker_heartbeat_interval=min(1, session_seconds / 4),
        broker_max_poll_records=_RECORDS_A_FETCH,
        consumer_max_fetch_size=_BYTES_A_PARTITION,
        consumer_auto_offset_reset="earliest",
        ConsumerScheduler=_WholeFetches,
        stream_buffer_maxsize=1,
        stream_recovery_delay=0,
        table_standby_replicas=0,
        topic_allow_declare=False,
        topic_disable_leader=True,
        web_enabled=False,  # it would listen on every address
    )
    app.transport = _Transport(app.conf.broker_consumer, app)
    return app
