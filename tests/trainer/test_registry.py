import datetime as dt

import pytest

from detectors.modelfile import ModelFile
from detectors.models import shipped_path
from ghotona.loading import PromotedPipeline, open_pipeline
from lexicons.errors import GhotonaError
from tests.fixtures.service import eventually
from trainer.registry import KEPT, Registry, Version


def add(registry, passed=True):
    """A version whose model is a small one under a new name."""
    name, model = registry.next_name(), ModelFile.load(shipped_path("paper-bnb"))
    model.meta["name"] = name
    empty = {"data": [], "lexicons": {}, "checks": [], "scores": {}, "still_wrong": 0, "corrections": [], "inputs": ""}
    names = dict.fromkeys(("parent", "compared_with"), "shipped")
    version = Version(name=name, created_at=dt.datetime.now(dt.UTC), passed=passed, reason="", **names, **empty)
    with registry.changing():
        registry.add(version, {"default": model})
    return name


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-2000])


def test_a_damaged_model_is_neither_promoted_nor_taken_up_and_the_old_one_goes_on(tmp_path):
    registry, running = Registry(tmp_path), PromotedPipeline(tmp_path, "default", None, False, 0)
    pinned = PromotedPipeline(tmp_path, "paper-dt", None, False, 0)
    registry.promote(add(registry))
    running.update()
    pinned.update()
    assert (running().model.name, pinned().model.name) == ("v1", "paper-dt")

    cut_short(registry.path(add(registry)))
    with pytest.raises(GhotonaError, match="not a whole"):
        registry.promote("v2")
    registry.promote(add(registry))
    cut_short(registry.path("v3"))
    with pytest.raises(GhotonaError, match="not a whole"):
        running.update()
    assert running().model.name == "v1"
    with pytest.raises(GhotonaError, match="models rollback"):
        open_pipeline(tmp_path, "default", None, False, 0)
    registry.roll_back()
    assert registry.in_force() == "v1"


def test_a_promotion_that_cannot_be_announced_changes_nothing(tmp_path):
    def unreachable(_model):
        raise GhotonaError("No broker.")

    registry = Registry(tmp_path)
    with pytest.raises(GhotonaError, match="No broker"):
        registry.promote(add(registry), unreachable)
    assert registry.in_force() == "shipped"


def test_the_trainer_service_tells_of_an_earlier_refusal_and_is_not_ready_while_it_fails(start_trainer, tmp_path):
    add(Registry(tmp_path / "home"), passed=False)
    trainer = start_trainer()
    eventually(lambda: "ghotona_trainer_last_run_refused 1.0" in trainer.get("/metrics").text)
    assert trainer.get("/readyz").status_code == 200
    (database := tmp_path / "home" / "ghotona.db").write_text("damaged" * 1000)
    eventually(lambda: trainer.get("/readyz").status_code == 503)
    assert trainer.get("/healthz").status_code == 200
    database.unlink()
    eventually(lambda: trainer.get("/readyz").status_code == 200)


def test_old_models_go_but_their_records_and_the_promoted_stay(tmp_path):
    registry = Registry(tmp_path)
    registry.promote(add(registry))
    for _ in range(KEPT + 1):
        add(registry)
    assert len(registry.names()) == KEPT + 2 and registry.path("v1").exists() and registry.path("v3").exists()
    with pytest.raises(GhotonaError, match="Only the record of v2"):
        registry.path("v2")


@pytest.mark.parametrize("name", ["v7", "../v1", "paper-bnb", "v1/paper-dt"])
def test_only_a_stored_version_can_be_promoted(name, tmp_path):
    add(registry := Registry(tmp_path))
    with pytest.raises(GhotonaError, match="models list"):
        registry.promote(name)
