"""`ghotona` with one fault grafted on: `python -m tests.chaos.faulty FAULT worker ...`."""

import os
import signal
import sys
import threading

from detectors.grouping import Grouper
from detectors.pipeline import Pipeline
from ghotona.cli import main
from stream.kafka import writing
from stream.kafka.detection import DetectionStage


def acknowledge_early():
    """A fetch counts as done, and is committed, one fetch before its alerts are sent."""
    handle, held = DetectionStage.handle, []

    def late(self, fetch):
        held.append(fetch)
        if len(held) > 1:
            handle(self, held.pop(0))

    DetectionStage.handle = late


def stall_in_grouping():
    """The whole process pauses between grouping its first batch and publishing it."""
    add = Grouper.add

    def stalling(self, alerts):
        if threading.current_thread() is threading.main_thread():
            return add(self, alerts)  # the worker is only warming up
        Grouper.add = add
        changes = add(self, alerts)
        print("Stalling", flush=True)
        os.kill(os.getpid(), signal.SIGSTOP)
        return changes

    Grouper.add = stalling


def hang_on_sending_offsets():
    """As librdkafka can after a broker's restart, the first such call never returns."""
    hung = threading.Event()

    class Hanging(writing.Producer):
        def send_offsets_to_transaction(self, *arguments):
            if not hung.is_set():
                hung.set()
                threading.Event().wait()
            return super().send_offsets_to_transaction(*arguments)

    writing.Producer = Hanging


def fail_on_a_word():
    """The detector has a bug that one word sets off."""
    detect = Pipeline.detect

    def failing(self, posts):
        for post in posts:
            if "unlucky" in post.text:
                raise IndexError(post.text)
        return detect(self, posts)

    Pipeline.detect = failing


def program(fault):
    return sys.executable, __file__, fault.__name__


if __name__ == "__main__":
    globals()[sys.argv.pop(1)]()
    main()
