import re
import subprocess
from pathlib import Path

from deploy.grafana.generate import FOLDER, dashboards
from ghotona.trainer_service import TrainerService
from stream.metrics import Metrics
from tests.fixtures.deploy import DEPLOY, program, read_yaml

RULE_TESTS = Path(__file__).parent / "alerts_test.yml"


def test_the_dashboards_are_as_make_dashboards_writes_them():
    assert {path.name: path.read_text() for path in FOLDER.iterdir()} == dashboards()


def test_the_rules_pass_their_promtool_tests():
    subprocess.run([program("promtool"), "test", "rules", RULE_TESTS], check=True)


def test_promtool_accepts_the_configuration():
    config = DEPLOY / "prometheus" / "prometheus.yml"
    subprocess.run([program("promtool"), "check", "config", "--syntax-only", config], check=True)


def test_every_alert_is_tested_and_documented():
    [group] = read_yaml("prometheus/alerts.yml")["groups"]
    for path in (RULE_TESTS, DEPLOY.parent / "docs" / "deploying.md"):
        assert set(re.findall(r"Ghotona[A-Z]\w+", path.read_text())) == {rule["alert"] for rule in group["rules"]}


def test_the_rules_name_only_metrics_that_the_product_exports():
    metrics = Metrics()
    metrics.set_lag("detection", {0: 0})
    families = [*metrics.registry.collect(), *TrainerService(None, None).metrics.collect()]
    exported = {sample.name for family in families for sample in family.samples}
    rules = "".join(path.read_text() for path in (DEPLOY / "prometheus").iterdir())
    assert set(re.findall(r"(?<!:)\bghotona_\w+", rules)) <= exported
