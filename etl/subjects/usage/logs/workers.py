"""Tally large files on every core."""

import ctypes
import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import cycle
from multiprocessing.process import BaseProcess

from etl.feeds.files.lines import LONGEST_BLOCK
from etl.subjects.usage.logs.tally import Chunk, Tallier, Tally

BATCH_BYTES = 4 * 1024 * 1024
# This much is tallied in less time than it takes to start a worker.
BYTES_ALONE = 8 * 1024 * 1024
# The process that reads and hashes cannot keep more of them busy.
MOST_WORKERS = 3
BATCHES_A_WORKER = 3
# A worker stands still while a thread here reads its tally, and that thread waits this long for
# the GIL after each 64 KiB. At Python's default, workers are idle for a fifth of the time.
SWITCH_SECONDS = 0.0001

# A chunk whose block is this part of the shared memory.
SharedChunk = tuple[int, bytes, slice]
# In a worker process, the shared memory.
_shared = memoryview(b"")


class WorkerPool:
    def __init__(self, tallier: Tallier) -> None:
        self._tallier, self._bytes = tallier, 0
        self._workers: _Workers | None = None
        self._size = min((os.cpu_count() or 1) - 1, MOST_WORKERS)

    def close(self) -> None:
        if self._workers:
            self._workers.close()

    def tallies(self, chunks: Iterable[Chunk]) -> Iterator[Tally]:
        """The tallies of the chunks, in any order. This process works when the others are busy."""
        waiting: deque[Future[bytes]] = deque()
        for batch in self._batches(chunks):
            while waiting and waiting[0].done():
                yield pickle.loads(waiting.popleft().result())
            if self._bytes > BYTES_ALONE and len(waiting) < BATCHES_A_WORKER * self._size:
                self._workers = self._workers or _Workers(self._size)
                waiting.append(self._workers.submit(self._tallier, batch))
            else:
                yield self._tallier.tally(batch)
        while waiting:
            yield pickle.loads(waiting.popleft().result())

    def _batches(self, chunks: Iterable[Chunk]) -> Iterator[list[Chunk]]:
        batch, start = [], self._bytes
        for chunk in chunks:
            batch.append(chunk)
            self._bytes += len(chunk.block)
            if self._bytes - start >= BATCH_BYTES:
                yield batch
                batch, start = [], self._bytes
        if batch:
            yield batch


class _Workers:
    """Processes that take their lines from shared memory, which costs far less than a pipe.

    Batches use its slots in turn, so the caller must await no more of them than there are slots.
    """

    def __init__(self, count: int) -> None:
        # A fork would share this process's connections and locks.
        context, slot = multiprocessing.get_context("spawn"), BATCH_BYTES + LONGEST_BLOCK
        # An unlinked file, which not even a kill leaves behind.
        memory = context.RawArray(ctypes.c_ubyte, count * BATCHES_A_WORKER * slot)
        self._memory = memoryview(memory).cast("B")
        self._slots = cycle([slice(n, n + slot) for n in range(0, len(memory), slot)])
        self._executor = ProcessPoolExecutor(count, context, _start, (memory, gc.get_threshold()))
        self._usual_switch_seconds = sys.getswitchinterval()
        sys.setswitchinterval(SWITCH_SECONDS)

    def close(self) -> None:
        sys.setswitchinterval(self._usual_switch_seconds)
        self._executor.shutdown(cancel_futures=True)

    def submit(self, tallier: Tallier, batch: list[Chunk]) -> Future[bytes]:
        slot, end, shared = next(self._slots), 0, []
        for first_line, header, block in batch:
            start, end = end, end + len(block)
            self._memory[slot][start:end] = block
            shared.append((first_line, header, slice(start, end)))
        return self._executor.submit(_tally, tallier, slot, shared)


def _tally(tallier: Tallier, slot: slice, batch: list[SharedChunk]) -> bytes:
    memory = _shared[slot]
    tally = tallier.tally(Chunk(line, header, bytes(memory[part])) for line, header, part in batch)
    # The executor's own protocol takes several times as long over each bytearray.
    return pickle.dumps(tally, pickle.HIGHEST_PROTOCOL)


def _start(memory: "ctypes.Array[ctypes.c_ubyte]", gc_threshold: tuple[int, int, int]) -> None:
    """Set up a worker: leave Ctrl-C to the parent, and exit with it, even if it is killed."""
    global _shared
    _shared = memoryview(memory).cast("B")
    gc.set_threshold(*gc_threshold)

    def end_after(parent: BaseProcess) -> None:
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    threading.Thread(target=end_after, args=[parent], daemon=True).start()
