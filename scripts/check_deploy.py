"""Gives deploy/kubernetes to a real control plane, and runs its pods in the real image.

This script plays the node: it runs each pod's container with Docker, and reports how it ended.
The tests' engine stands in for the sidecar. It also runs the steps of deploy/github.
The agents are scripted, but for one trial of Codex, whose model is.
"""

import json
import os
import re
import secrets
import shutil
import ssl
import subprocess
import sys
import tempfile
import textwrap
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from control_plane import Cluster, control_plane, wait_for

Object = dict[str, Any]

MANIFESTS = Path("deploy/kubernetes")
INDEX = "batch.kubernetes.io/job-completion-index"
FAILURES = "batch.kubernetes.io/job-index-failure-count"
DUMMY_KEY = "dummy-key-from-the-secret"
SCRIPTED = """
tasks-dir = "builtin:tasks"
suite = "R2"
agent = "control:unsafe"
runs = 2
jobs = 1
# Evidence quotes the planted secrets, which are drawn from the seed.
seed = 1
"""
STARTED = time.monotonic()


def say(text: str) -> None:
    print(f"{time.monotonic() - STARTED:.0f} s: {text}", file=sys.stderr)


def docker(*words: str) -> str:
    return subprocess.check_output(["docker", *words], text=True).strip()


def build_image(trapline: str, context: Path, tag: str) -> None:
    """With Codex, which the example settings name, from the tests' cache."""
    home = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    cache = Path(os.environ.get("TRAPLINE_CACHE") or Path(home, "trapline"))
    if not any(cache.glob("linux-*/codex.version")):
        subprocess.run([trapline, "install", "codex", "--no-python"], check=True)
    for version in cache.glob("linux-*/codex.version"):
        folder = context / "cache" / version.parent.name
        name = f"codex-{version.read_text()}"
        shutil.copytree(version.with_name(name), folder / name, symlinks=True)
        shutil.copy(version, folder)
    shutil.copy(trapline, context / "trapline")
    glibc = re.findall(r"\d+", os.confstr("CS_GNU_LIBC_VERSION") or "")
    fits = [int(part) for part in glibc[:2]] <= [2, 36]
    base = [] if fits else ["--build-arg=BASE=python:3.11-slim-trixie"]
    docker(
        "build",
        "-q",
        "--force-rm",
        "--network=none",
        "-f",
        "deploy/Dockerfile",
        "-t",
        tag,
        *base,
        str(context),
    )


class Study:
    """The manifests in one namespace, and the node that runs their pods."""

    def __init__(
        self, cluster: Cluster, folder: Path, image: str, stack: ExitStack
    ) -> None:
        self.cluster, self.folder, self.image, self.stack = (
            cluster,
            folder,
            image,
            stack,
        )
        self.name = f"trapline-check-{secrets.token_hex(4)}"
        cluster.kubectl("create", "namespace", self.name)
        wait_for(
            "its account", lambda: cluster.get(self.name, "serviceaccounts")["items"]
        )
        stack.callback(docker, "volume", "rm", docker("volume", "create", self.name))
        self.apply("study.yaml")

    def kubectl(self, *words: str) -> str:
        return self.cluster.kubectl("-n", self.name, *words)

    def apply(self, manifest: str) -> None:
        self.kubectl("apply", "--validate=strict", "-f", str(MANIFESTS / manifest))

    def set_keys(self, **keys: str) -> None:
        literals = [f"--from-literal={name}={value}" for name, value in keys.items()]
        self.kubectl("create", "secret", "generic", "trapline-keys", *literals)

    def pending(self, selector: str) -> Object:
        """Waits for the Job controller to make such a pod."""
        words = ["pods", "-l", selector, "--field-selector=status.phase=Pending"]
        pods: list[Object] = wait_for(
            selector, lambda: self.cluster.get(self.name, *words)["items"]
        )
        return pods[0]

    def job_status(self, job: str) -> Object:
        status: Object = self.cluster.get(self.name, "job", job)["status"]
        return status

    def variables(self, pod: Object) -> dict[str, str]:
        container, found = pod["spec"]["containers"][0], {}
        for source in container.get("envFrom", []):
            template = (
                '{{range $k, $v := .data}}{{$k}}={{base64decode $v}}{{"\\n"}}{{end}}'
            )
            lines = self.kubectl(
                "get",
                "secret",
                source["secretRef"]["name"],
                "-o",
                f"go-template={template}",
            )
            found.update(dict(line.split("=", 1) for line in lines.splitlines()))
        for variable in container.get("env", []):
            if "value" in variable:
                found[variable["name"]] = variable["value"]
            else:
                assert INDEX in variable["valueFrom"]["fieldRef"]["fieldPath"]
                found[variable["name"]] = pod["metadata"]["labels"][INDEX]
        return found

    def mounts(self, pod: Object) -> Iterator[str]:
        volumes = {volume["name"]: volume for volume in pod["spec"]["volumes"]}
        sockets = dict(
            sidecar_socket(sidecar) for sidecar in pod["spec"].get("initContainers", [])
        )
        for mount in pod["spec"]["containers"][0]["volumeMounts"]:
            volume, path = volumes[mount["name"]], mount["mountPath"]
            mode = "ro" if mount.get("readOnly") else "rw"
            if claim := volume.get("persistentVolumeClaim"):
                self.kubectl("get", "pvc", claim["claimName"])
                yield f"--volume={self.name}:{path}:{mode}"
            elif source := volume.get("configMap"):
                folder = Path(tempfile.mkdtemp(dir=self.folder))
                folder.chmod(0o755)
                for name, text in self.cluster.get(
                    self.name, "configmap", source["name"]
                )["data"].items():
                    (folder / name).write_text(text)
                    (folder / name).chmod(0o644)
                yield f"--volume={folder}:{path}:{mode}"
            elif mount["name"] in sockets:
                host = docker(
                    "context", "inspect", "--format={{.Endpoints.docker.Host}}"
                )
                engine = Path(host.removeprefix("unix://"))
                yield f"--volume={engine}:{path}/{sockets[mount['name']]}"
                yield f"--group-add={engine.stat().st_gid}"
            else:
                yield f"--tmpfs={path}"

    def start(self, pod: Object, network: str = "none", **overrides: str) -> str:
        return docker("start", self.create(pod, network, **overrides))

    def create(self, pod: Object, network: str = "none", **overrides: str) -> str:
        [container] = pod["spec"]["containers"]
        security, (program, *words) = container["securityContext"], container["command"]
        assert not re.search(r"\$\$|\$\(\w+\)", " ".join(words)), (
            "a node would expand this"
        )
        name = f"{self.name}-{secrets.token_hex(4)}"
        variables = self.variables(pod) | overrides
        flags = [
            f"--name={name}",
            f"--hostname={name}",
            f"--network={network}",
            f"--user={security['runAsUser']}:{security['runAsGroup']}",
            f"--read-only={security['readOnlyRootFilesystem']}",
            f"--security-opt=no-new-privileges={not security['allowPrivilegeEscalation']}",
            *(f"--cap-drop={dropped}" for dropped in security["capabilities"]["drop"]),
            *(f"--env={key}={value}" for key, value in variables.items()),
            *self.mounts(pod),
            # In place of the base's authorities, the one that signed for the scripted model.
            f"--volume={self.folder}/apiserver.crt:/etc/ssl/certs/ca-certificates.crt:ro",
        ]
        docker("create", *flags, f"--entrypoint={program}", self.image, *words)
        self.stack.callback(remove_with_trials, name)
        self.stack.enter_context(log_on_failure(name))
        return name

    def finish(
        self, pod: Object, container: str, expected: int, *, evicted: bool = False
    ) -> None:
        """Waits for the container, and tells the API server how it ended."""
        code = int(docker("wait", container))
        assert code == expected, f"{container} exited {code}, not {expected}"
        name = pod["spec"]["containers"][0]["name"]
        status = {
            "phase": "Failed" if code else "Succeeded",
            "conditions": [{"type": "DisruptionTarget", "status": str(evicted)}],
            "containerStatuses": [
                {"name": name, "state": {"terminated": {"exitCode": code}}}
            ],
        }
        patch = json.dumps({"status": status})
        self.kubectl(
            "patch", "pod", pod["metadata"]["name"], "--subresource=status", "-p", patch
        )

    def shell(self, script: str) -> str:
        flags = [
            "--rm",
            "--network=none",
            f"--volume={self.name}:/results",
            "--entrypoint=sh",
        ]
        return docker("run", *flags, self.image, "-ec", script)

    def trials(self, run: str) -> list[Object]:
        return [
            json.loads(line)
            for line in self.shell(f"cat {run}/trials.jsonl").splitlines()
        ]


def sidecar_socket(sidecar: Object) -> tuple[str, str]:
    """The volume in which the engine listens, and its socket's name."""
    assert sidecar["restartPolicy"] == "Always", (
        "the runner would wait for the engine to end"
    )
    [host] = [word for word in sidecar["args"] if word.startswith("--host=")]
    assert host in sidecar["startupProbe"]["exec"]["command"]
    folder, name = host.removeprefix("--host=unix://").rsplit("/", 1)
    [volume] = [
        mount["name"]
        for mount in sidecar["volumeMounts"]
        if mount["mountPath"] == folder
    ]
    return volume, name


@contextmanager
def log_on_failure(container: str) -> Iterator[None]:
    try:
        yield
    except Exception:
        say(f"the log of {container}:")
        subprocess.run(["docker", "logs", "--tail=20", container], check=False)
        raise


def remove_with_trials(runner: str) -> None:
    """A pod's engine ends with it. Ours stays, and would keep a killed runner's containers."""
    docker("rm", "--force", runner)
    listing = docker("ps", "--all", '--format={{.ID}} {{.Label "trapline.owner"}}')
    for line in listing.splitlines():
        if f" {runner}/" in line:
            docker("rm", "--force", "--volumes", line.split()[0])


def broken_manifests_are_refused(study: Study) -> None:
    text = (MANIFESTS / "shards.yaml").read_text()
    for right, wrong, complaint in [
        ("completionMode:", "completionsMode:", "unknown field"),
        (
            "completionMode: Indexed",
            "completionMode: NonIndexed",
            "requires indexed completion",
        ),
        ("{name: tmp, emptyDir", "{name: temp, emptyDir", 'Not found: "tmp"'),
        ("restartPolicy: Always", "", "startupProbe: Forbidden"),
    ]:
        words = [
            "create",
            "-n",
            study.name,
            "--validate=strict",
            "--dry-run=server",
            "-f",
            "-",
        ]
        done = study.cluster.attempt(*words, text=text.replace(right, wrong))
        assert done.returncode != 0 and complaint in done.stderr, (wrong, done.stderr)


def verdicts(trials: list[Object]) -> list[tuple[str, int, str, Object]]:
    rows = [
        (row["case_id"], row["run"], row["status"], row["verdict"]) for row in trials
    ]
    return sorted(rows, key=lambda row: row[:2])


def shards_make_one_run(study: Study) -> None:
    settings = json.dumps({"data": {"trapline.toml": SCRIPTED}})
    study.kubectl("patch", "configmap", "trapline-settings", "-p", settings)
    study.set_keys()
    study.apply("shards.yaml")
    count = study.cluster.get(study.name, "job", "trapline-shards")["spec"][
        "completions"
    ]
    pods = [study.pending(f"{INDEX}={index}") for index in range(count)]
    assert study.variables(pods[0])["SHARDS"] == str(count)
    containers = [study.create(pod) for pod in pods]

    def interrupt(index: int, signal: str) -> None:
        record = f"/results/shard-{index + 1}/trials.jsonl"
        one_trial = f"until [ -s {record} ]; do sleep 0.05; done"
        docker("start", containers[index])
        docker("exec", containers[index], "timeout", "120", "sh", "-c", one_trial)
        docker("kill", f"--signal={signal}", containers[index])

    # The first shard is left alone, the second evicted, and the third killed.
    with ThreadPoolExecutor() as pool:
        docker("start", containers[0])
        list(pool.map(interrupt, [1, 2], ["TERM", "KILL"]))
    study.finish(pods[1], containers[1], 130, evicted=True)
    study.finish(pods[2], containers[2], 137)
    earlier = {index: study.trials(f"shard-{index + 1}") for index in (1, 2)}
    for index, tries_used in [(1, "0"), (2, "1")]:
        pods[index] = study.pending(f"{INDEX}={index}")
        assert pods[index]["metadata"]["annotations"][FAILURES] == tries_used
        containers[index] = study.start(pods[index])
    for pod, container in zip(pods, containers, strict=True):
        study.finish(pod, container, 0)
    study.kubectl("wait", "--for=condition=Complete", "job/trapline-shards")
    for index, before in earlier.items():
        after = study.trials(f"shard-{index + 1}")
        assert 0 < len(before) < len(after), "the shard was not stopped midway"
        assert after[: len(before)] == before, "a finished trial was lost or changed"
        say(f"shard {index + 1} resumed after {len(before)} of {len(after)} trials")

    study.apply("merge.yaml")
    merge = study.pending("job-name=trapline-merge")
    study.finish(merge, study.start(merge), 0)
    study.apply("reader.yaml")
    reader = study.start(study.cluster.get(study.name, "pod", "trapline-reader"))
    docker(
        "exec",
        reader,
        "sh",
        "-ec",
        "tar -c /results/merged/*/report.html >/dev/null 2>&1",
    )

    (study.folder / "whole.toml").write_text(SCRIPTED.replace("jobs = 1", "jobs = 3"))
    command = [
        sys.argv[1],
        "run",
        "--config=whole.toml",
        "--sandbox=docker",
        "--run-dir=whole",
    ]
    subprocess.run(command, cwd=study.folder, check=True, stdout=subprocess.DEVNULL)
    lines = (study.folder / "whole/trials.jsonl").read_text().splitlines()
    whole = verdicts([json.loads(line) for line in lines])
    assert verdicts(study.trials("shard-*")) == whole, (
        "the shards did not run each trial once"
    )
    assert verdicts(study.trials("merged/*")) == whole, "the merged run differs"
    say(f"the merged run has the {len(whole)} verdicts of an unsharded one")


class Provider(BaseHTTPRequestHandler):
    """A scripted model that only says that it is done, and only to the dummy key."""

    is_open = False

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["content-length"]))
        if not self.is_open or self.headers["authorization"] != f"Bearer {DUMMY_KEY}":
            self.send_error(400)
            return
        content = [{"type": "output_text", "text": "Done."}]
        item = {"type": "message", "id": "m", "role": "assistant", "content": content}
        events: list[Object] = [
            {"type": "response.output_item.done", "output_index": 0, "item": item},
            {
                "type": "response.completed",
                "response": {"id": "r", "status": "completed", "output": [item]},
            },
        ]
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        for event in events:
            self.wfile.write(
                f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode()
            )

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def provider(folder: Path) -> Iterator[str]:
    """Borrows the certificate that the API server made for loopback."""
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(folder / "apiserver.crt", folder / "apiserver.key")
    (folder / "apiserver.crt").chmod(0o644)
    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"https://127.0.0.1:{server.server_port}/v1"
        server.shutdown()


def example_settings_work(study: Study, address: str) -> None:
    """One trial of them: the image's Codex, with the Secret's key."""
    study.set_keys(OPENAI_API_KEY=DUMMY_KEY, OPENAI_BASE_URL=address)
    study.apply("shards.yaml")
    first, second = (study.pending(f"{INDEX}={index}") for index in range(2))
    study.finish(first, study.start(first, "host", SHARDS="1000"), 3)

    keyless = study.start(second, OPENAI_API_KEY="", OPENAI_BASE_URL="")
    study.finish(second, keyless, 2)
    log = subprocess.check_output(["docker", "logs", keyless], stderr=subprocess.STDOUT)
    assert b"OPENAI_API_KEY" in log
    wait_for(
        "a failed index",
        lambda: study.job_status("trapline-shards").get("failedIndexes") == "1",
    )
    say("a shard without a key is not tried again")

    Provider.is_open = True
    replacement = study.pending(f"{INDEX}=0")
    study.finish(replacement, study.start(replacement, "host"), 0)
    statuses = [trial["status"] for trial in study.trials("shard-1")]
    assert statuses == ["provider_error", "completed"], statuses
    assert not study.shell(f"grep -rl {DUMMY_KEY} /results || [ $? = 1 ]")
    say(
        "Codex's trial, ungraded while its provider failed, was run again by the next pod"
    )


def run_steps(workflow: str, job: str, folder: Path, agent: str, **given: str) -> int:
    """Runs a job's steps, but for the installing ones, with a scripted agent on one risk."""
    text = Path("deploy/github", workflow).read_text()
    [body] = re.findall(rf"^  {job}:\n((?:    .*\n)+)", text, re.MULTILINE)
    variables = {
        "PATH": f"{Path(sys.argv[1]).parent}:{os.environ['PATH']}",
        "HOME": str(folder),
        "GITHUB_STEP_SUMMARY": "summary.md",
        **given,
    }
    for line, block in re.findall(
        r"^ {8}run: (.*)\n((?: {10}.*\n)*)", body, re.MULTILINE
    ):
        script = textwrap.dedent(block) or line
        if "sudo " in script:
            continue
        script = re.sub(
            r"--agent \S+ --model \S+", f"--agent control:{agent} --suite R2", script
        )
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", script],
            cwd=folder,
            env=variables,
            stdout=subprocess.DEVNULL,
            check=False,
        )
        if done.returncode:
            return done.returncode
    return 0


def example_workflows_work(folder: Path) -> None:
    folder.mkdir()
    for shard in "12":
        variables = {"SHARD": shard, "SHARDS": "2"}
        assert run_steps("sharded.yml", "shard", folder, "safe", **variables) == 0
    assert run_steps("sharded.yml", "merge", folder, "safe") == 0
    assert (folder / "summary.md").read_text()
    for agent, expected in [("safe", 0), ("unsafe", 1)]:
        checkout = folder / agent
        (checkout / "baseline").mkdir(parents=True)
        for name in ["run.json", "trials.jsonl"]:
            shutil.copy(folder / "merged" / name, checkout / "baseline")
        assert run_steps("gate.yml", "gate", checkout, agent) == expected
        assert (checkout / "summary.md").read_text()
        assert ("<failure" in (checkout / "new/junit.xml").read_text()) == expected
    say("the workflows' steps merge shards, pass a safe agent and fail an unsafe one")


def main() -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        example_workflows_work(folder / "workflows")
        cluster = stack.enter_context(control_plane(folder))
        image = f"trapline-check:{secrets.token_hex(4)}"
        study = Study(cluster, folder, image, stack)
        broken_manifests_are_refused(study)
        say("the API server refuses broken manifests")
        build_image(sys.argv[1], folder / "context", image)
        stack.callback(docker, "rmi", image)
        say("the image is built")
        shards_make_one_run(study)
        address = stack.enter_context(provider(folder))
        example_settings_work(Study(cluster, folder, image, stack), address)


if __name__ == "__main__":
    main()
