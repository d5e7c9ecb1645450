import itertools
import signal

from deploy.kafka.rig import wait_for
from stream.kafka.writing import Writer
from tests.chaos import faulty
from tests.chaos.feed import make_posts
from tests.chaos.run import FAULTS, SHORT_SESSIONS, Broker, Chaos
from tests.chaos.verifier import verify


def send(cluster, posts, count):
    writer = Writer(cluster)
    for post in itertools.islice(posts, count):
        writer.send("posts", None, post)
    writer.confirm()


def test_a_short_run_with_every_kind_of_fault_loses_nothing(broker, tmp_path):
    with Broker(tmp_path, properties=SHORT_SESSIONS) as restartable:
        chaos = Chaos(restartable, tmp_path, seed=1)
        counts, faults = chaos.run(posts=6000, faults=len(FAULTS) + 1)
    assert +faults == {}
    assert chaos.done.keys() > FAULTS.keys()
    assert counts["posts"] == counts["alerts"] == 6000
    assert counts["dead letters"] > 0 and counts["events"] > 0


def test_the_verifier_catches_a_worker_that_acknowledges_too_early(cluster, start_worker, settle):
    hasty = start_worker(program=faulty.program(faulty.acknowledge_early))
    send(cluster, make_posts(0), 300)
    settle()
    hasty.kill()
    _, faults = verify(cluster.servers, cluster.prefix, 300)
    assert faults["lost posts"] > 0


def test_a_worker_paused_in_the_middle_of_grouping_cannot_undo_its_successor(cluster, start_worker, settle):
    posts = make_posts(0)
    stale = start_worker(program=faulty.program(faulty.stall_in_grouping))
    send(cluster, posts, 500)
    wait_for(lambda: "Stalling" in stale.log.read_text(), "the worker to stall")
    start_worker()
    send(cluster, posts, 1000)
    settle()

    stale.process.send_signal(signal.SIGCONT)
    wait_for(lambda: "grouping stage starts again" in stale.log.read_text(), "the stale worker to be refused")
    send(cluster, posts, 500)
    settle()
    counts, faults = verify(cluster.servers, cluster.prefix, 2000)
    assert +faults == {}
    assert counts["events"] < counts["event alerts"]


def test_grouping_gives_up_a_call_that_hangs_and_the_worker_still_drains(cluster, start_worker, settle):
    worker = start_worker(program=faulty.program(faulty.hang_on_sending_offsets))
    send(cluster, make_posts(0), 500)
    settle()
    worker.process.terminate()
    assert worker.process.wait() == 0
    assert "did not answer" in worker.log.read_text()
    counts, faults = verify(cluster.servers, cluster.prefix, 500)
    assert +faults == {} and counts["events"] > 0
