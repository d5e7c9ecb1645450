"""What can be checked of the Dockerfile, Compose and Kubernetes files with no engine and no cluster."""

import re
import subprocess
import tomllib

import kubernetes_validate
import pytest
import yaml

from ghotona.cli import main
from tests.fixtures.deploy import DEPLOY, read_yaml

ROOT = DEPLOY.parent
DOCKERFILE = (DEPLOY / "Dockerfile").read_text()
COMPOSE = read_yaml("compose.yaml")
SERVICES = COMPOSE["services"]
KUSTOMIZATION = read_yaml("kustomization.yaml")
MAPS = {entry["name"]: entry for entry in KUSTOMIZATION["configMapGenerator"]}
OBJECTS = [one for name in KUSTOMIZATION["resources"] for one in yaml.safe_load_all((DEPLOY / name).read_text())]
PODS = {
    one["metadata"]["name"]: one["spec"]["template"]["spec"] for one in OBJECTS if "template" in one.get("spec", ())
}


def in_compose(name):
    return SERVICES[name]["command"], SERVICES[name]["environment"]


def in_kubernetes(name):
    [container] = PODS[name]["containers"]
    shared = dict(literal.split("=") for literal in MAPS["settings"]["literals"])
    return container["args"], shared | {one["name"]: one.get("value", "secret") for one in container.get("env", ())}


@pytest.mark.parametrize("where", [in_compose, in_kubernetes])
@pytest.mark.parametrize("service", ["worker", "trainer", "console"])
def test_each_command_takes_the_flags_and_reads_the_variables_that_it_is_given(service, where, monkeypatch):
    (name, *arguments), variables = where(service)
    variables = dict(re.findall(r"(GHOTONA_\w+)=(\S+)", DOCKERFILE)) | variables
    for variable, value in variables.items():
        monkeypatch.setenv(variable, value)
    command = main.get_command(None, name)
    context = command.make_context(name, arguments)
    read = {one.envvar for one in command.params if context.get_parameter_source(one.name).name == "ENVIRONMENT"}
    assert read == variables.keys()


def test_compose_and_kubernetes_run_the_same_things_but_kafka():
    assert PODS.keys() == SERVICES.keys() - {"kafka"}
    for name, pod in PODS.items():
        [container], service = pod["containers"], SERVICES[name]
        assert (container["image"], container.get("args")) == (service.get("image", "ghotona"), service.get("command"))


def test_compose_runs_the_kafka_that_the_tests_run():
    version = SERVICES["kafka"]["image"].removeprefix("apache/kafka:")
    assert f"<version>{version}</version>" in (DEPLOY / "kafka" / "pom.xml").read_text()


def test_compose_publishes_ports_only_on_loopback():
    ports = [port for service in SERVICES.values() for port in service.get("ports", ())]
    assert {port.split(":")[0] for port in ports} == {"127.0.0.1"}


def test_no_secret_has_a_default_and_make_gives_each_a_random_value_that_it_keeps(tmp_path):
    def made(folder):
        (folder / "deploy").mkdir(parents=True, exist_ok=True)
        subprocess.run(["make", "-f", ROOT / "make/deploy.mk", "PYTHON=python3", "deploy/.env"], cwd=folder, check=True)
        assert (folder / "deploy/.env").stat().st_mode & 0o077 == 0
        return dict(line.split("=") for line in (folder / "deploy/.env").read_text().splitlines())

    first, other = made(tmp_path / "first"), made(tmp_path / "other")
    assert (made(tmp_path / "first"), len({*first.values(), *other.values()})) == (first, 2 * len(first))
    variables = [pair for service in SERVICES.values() for pair in service.get("environment", {}).items()]
    secrets = {value for name, value in variables if re.search("TOKEN|PASSWORD", name)}
    assert secrets == {f"${{{name}:?Run make deploy/.env}}" for name in first}
    assert set(re.findall(r"key: ([A-Z_]+)", yaml.dump(PODS))) == first.keys()


def test_the_image_is_built_from_the_packages_alone_and_does_not_run_as_root():
    packages = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    ignored = (ROOT / ".dockerignore").read_text().splitlines()
    copied = {line[1:] for line in ignored if line.startswith("!")}
    assert "*" in ignored
    assert copied == {*packages["packages"], "pyproject.toml", "constraints.txt", "README.md", "LICENSE"}
    user = int(re.findall(r"^USER (\d+)", DOCKERFILE.rpartition("\nFROM")[2], re.MULTILINE)[-1])
    assert user == PODS["worker"]["securityContext"]["runAsUser"] > 0


@pytest.mark.parametrize("manifest", OBJECTS, ids=lambda one: f"{one['kind']}-{one['metadata']['name']}")
def test_each_manifest_fits_the_kubernetes_schema(manifest):
    assert kubernetes_validate.validate(manifest, "1.35", strict=True)


def test_both_mount_the_monitoring_files_at_the_same_paths():
    for name in ("prometheus", "alertmanager", "grafana"):
        assert f"./{name}:/etc/{name}:ro" in SERVICES[name]["volumes"]
        assert {"name": "config", "mountPath": f"/etc/{name}"} in PODS[name]["containers"][0]["volumeMounts"]
        files = {path for path in (DEPLOY / name).rglob("*.*") if path.suffix in (".yml", ".json", ".ini")}
        assert {DEPLOY / file for file in MAPS[name]["files"]} == files
        [config] = [volume["configMap"] for volume in PODS[name]["volumes"] if volume["name"] == "config"]
        items = config.get("items") or [{"key": file.name, "path": file.name} for file in files]
        assert {item["key"]: DEPLOY / name / item["path"] for item in items} == {file.name: file for file in files}


def test_prometheus_has_the_ports_and_tokens_of_the_services():
    worker, trainer, console = read_yaml("prometheus/prometheus.yml")["scrape_configs"]
    for where in (in_compose, in_kubernetes):
        assert worker["dns_sd_configs"][0]["port"] == int(where("worker")[1]["GHOTONA_METRICS_PORT"])
        assert trainer["static_configs"] == [{"targets": [f"trainer:{where('trainer')[1]['GHOTONA_METRICS_PORT']}"]}]
    default_port = main.get_command(None, "console").make_context("console", []).params["port"]
    assert console["static_configs"] == [{"targets": [f"console:{default_port}"]}]
    [mounted] = [volume["secret"]["items"] for volume in PODS["prometheus"]["volumes"] if "secret" in volume]
    for job in (worker, trainer, console):
        variable = "GHOTONA_TOKEN" if job is console else "GHOTONA_METRICS_TOKEN"
        file = job["authorization"]["credentials_file"].removeprefix("/run/secrets/")
        assert COMPOSE["secrets"][file] == {"environment": variable}
        assert {"key": variable, "path": file} in mounted
