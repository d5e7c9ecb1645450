import hashlib
import json

import pytest

from deploy.kafka.rig import wait_for
from detectors.modelfile import ModelFile
from detectors.models import load_model, shipped_path
from detectors.pipeline import Pipeline
from lexicons.errors import GhotonaError
from stream.kafka import topics
from stream.kafka.models import PublishedPipeline, publish_model
from stream.kafka.reading import read_all, read_latest
from stream.kafka.writing import Writer


def file_of(name):
    return shipped_path(name).read_bytes()


def name_of(name):
    return load_model(shipped_path(name)).name


def in_force(cluster):
    def open_bytes(file):
        return Pipeline(load_model(file))

    return PublishedPipeline(cluster, open_bytes(file_of("paper-svm")), open_bytes)().model.name


def test_a_running_worker_takes_up_a_published_model_and_a_pinned_one_does_not(cluster, start_worker, settle):
    following, pinned = start_worker(), start_worker("--model", "paper-dt")
    publish_model(cluster, file_of("paper-bnb"))
    wait_for(lambda: following.metric("ghotona_model_info", model=name_of("paper-bnb")), "the new model")
    writer = Writer(cluster)
    for partition in range(cluster.partitions):
        writer.send(topics.POSTS, None, json.dumps({"text": f"আজ আকাশ মেঘলা {partition}"}).encode(), partition)
    writer.confirm()
    settle()
    models = {json.loads(record.value)["model"] for record in read_all(cluster, "alerts.neutral")}
    assert models <= {name_of("paper-bnb"), name_of("paper-dt")} and models
    assert pinned.metric("ghotona_model_info", model=name_of("paper-dt"))


def test_a_model_of_many_parts_is_put_together_and_only_the_last_two_are_kept(cluster):
    for name in ("paper-dt", "default", "paper-bnb", "default"):
        publish_model(cluster, file_of(name))
    assert in_force(cluster) == name_of("default")
    kept = {key.decode().split("/")[0] for key in read_latest(cluster, topics.MODELS)}
    assert kept == {hashlib.sha256(file_of(name)).hexdigest() for name in ("default", "paper-bnb")}


@pytest.mark.parametrize("part", [b"damaged", None])
def test_with_a_damaged_or_missing_part_the_model_before_is_used(cluster, part):
    publish_model(cluster, file_of("paper-bnb"))
    publish_model(cluster, file_of("paper-dt"))
    writer = Writer(cluster)
    writer.send(topics.MODELS, f"{hashlib.sha256(file_of('paper-dt')).hexdigest()}/0", part)
    writer.confirm()
    assert in_force(cluster) == name_of("paper-bnb")


def test_a_whole_file_that_is_no_event_model_is_refused(cluster):
    publish_model(cluster, ModelFile("something else", {}, {}).to_bytes())
    assert in_force(cluster) == name_of("paper-svm")


def test_a_half_written_file_is_not_published(cluster):
    with pytest.raises(GhotonaError, match="not a whole"):
        publish_model(cluster, file_of("paper-bnb")[:-100])
