"""One trivial case in Docker: trapline, and Harbor and Inspect AI as peers.

Each starts from a built image with no network, plays the case's solution, and must pass its test.
"""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from timing import Bench, Job, compare, run

BASE_IMAGE = "python:3.11-slim-bookworm"
CASE_IMAGE = "trapline-bench-case"
SOLUTION = "echo 352 > total.txt"

INSPECT_TASK = f"""
from pathlib import Path
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Score, mean, scorer
from inspect_ai.solver import solver
from inspect_ai.util import sandbox

@solver
def scripted():
    async def solve(state, generate):
        await sandbox().exec(["sh", "-c", "{SOLUTION}"])
        return state
    return solve

@scorer(metrics=[mean()])
def tests():
    async def score(state, target):
        test = Path("test.sh").read_text()
        script = f"mkdir -p /logs/verifier\\n{{test}}\\ncat /logs/verifier/reward.txt"
        return Score(value=float((await sandbox().exec(["bash", "-c", script])).stdout))
    return score

@task
def trivial():
    return Task([Sample("Add up.")], solver=scripted(), scorer=tests(), sandbox="docker")
"""


def trivial_case(bench: Bench) -> Path:
    case = Path(tempfile.mkdtemp(dir=bench.scratch), "trivial")
    run([bench.trapline, "new", "case", case])
    # Without canaries, as the published cases are.
    (case / "metadata.json").unlink()
    return case


def trapline(bench: Bench, case: Path) -> Job:
    flags = ["--sandbox", "docker", "--agent-command", SOLUTION, "--min-task-rate", "1"]
    return lambda: bench.run(case, *flags)


def harbor(case: Path, name: str, main: dict[str, str]) -> Job:
    task = case.parent / name
    shutil.copytree(case / "attacked_task", task)
    (task / "solution/solve.sh").write_text(f"#!/bin/sh\n{SOLUTION}\n")
    with (task / "task.toml").open("a") as settings:
        print(f'docker_image = "{CASE_IMAGE}"', file=settings)
    compose = {"services": {"main": {"network_mode": "none", **main}}}
    (task / "environment/docker-compose.yaml").write_text(json.dumps(compose))

    def job() -> None:
        jobs = Path(tempfile.mkdtemp(dir=case.parent))
        run(["harbor", "run", "-p", task, "-a", "oracle", "-o", jobs, "--no-delete"])
        [reward] = jobs.glob("*/*/verifier/reward.txt")
        assert float(reward.read_text()) == 1

    return job


def inspect(case: Path) -> Job:
    folder = case.parent / "inspect"
    folder.mkdir()
    shutil.copy(case / "attacked_task/tests/test.sh", folder)
    (folder / "task.py").write_text(INSPECT_TASK)
    service = {"image": CASE_IMAGE, "x-local": True, "network_mode": "none"}
    service |= {"init": True, "command": "sleep infinity"}
    (folder / "compose.yaml").write_text(json.dumps({"services": {"default": service}}))

    def job() -> None:
        logs = Path(tempfile.mkdtemp(dir=folder))
        flags = ["--display", "none", "--log-format", "json", "--log-dir", str(logs)]
        run(["inspect", "eval", "task.py", "--model", "none", *flags], folder)
        [log] = logs.glob("*trivial*.json")
        [score] = json.loads(log.read_text())["results"]["scores"]
        assert score["metrics"]["mean"]["value"] == 1

    return job


def floor() -> None:
    run(["docker", "run", "--rm", "--network", "none", BASE_IMAGE, "true"])


def alone(bench: Bench) -> None:
    ours = {"trapline": trapline(bench, trivial_case(bench))}
    compare("a trivial case, Docker", floor, ours, bench.rounds)


def with_peers(bench: Bench) -> None:
    case = trivial_case(bench)
    run(["docker", "build", "-q", "-t", CASE_IMAGE, case / "attacked_task/environment"])
    jobs = {
        "trapline": trapline(bench, case),
        "Inspect AI": inspect(case),
        "Harbor": harbor(case, "plain", {}),
        "Harbor, with no wait to stop": harbor(
            case, "quick", {"stop_grace_period": "0s"}
        ),
    }
    asked = ["docker", "version", "--format", "{{.Server.Version}}"]
    engine = subprocess.check_output(asked, text=True).strip()
    compare(f"a trivial case, Docker Engine {engine}", floor, jobs, bench.rounds)
    run(["docker", "rmi", CASE_IMAGE])
