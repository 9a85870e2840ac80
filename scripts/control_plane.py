"""A throwaway Kubernetes control plane on loopback: etcd, the API server and the Job controller.

It has no node, so its pods are made but never started.
"""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")


def wait_for(what: str, probe: Callable[[], T | None]) -> T:
    deadline = time.monotonic() + 120
    while not (found := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited in vain for {what}")
        time.sleep(0.3)
    return found


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        address = ("127.0.0.1", 0)
        held = [
            stack.enter_context(socket.create_server(address)) for _ in range(count)
        ]
        return [server.getsockname()[1] for server in held]


class Cluster:
    def __init__(self, folder: Path) -> None:
        self.config = folder / "kubeconfig"
        # Nothing of the user's, so that no other cluster can be reached by mistake.
        self.variables = {"PATH": os.environ["PATH"], "HOME": str(folder)}

    def attempt(self, *words: str, text: str = "") -> subprocess.CompletedProcess[str]:
        command = ["kubectl", f"--kubeconfig={self.config}", *words]
        return subprocess.run(
            command,
            input=text,
            env=self.variables,
            capture_output=True,
            text=True,
            check=False,
        )

    def kubectl(self, *words: str, text: str = "") -> str:
        """A warning fails too: it is how the server names what is deprecated."""
        done = self.attempt("--warnings-as-errors", *words, text=text)
        assert done.returncode == 0, f"kubectl {' '.join(words)}: {done.stderr}"
        return done.stdout

    def get(self, namespace: str, *words: str) -> Any:
        return json.loads(self.kubectl("get", "-n", namespace, "-o", "json", *words))


@contextmanager
def control_plane(folder: Path) -> Iterator[Cluster]:
    cluster, token = Cluster(folder), secrets.token_hex()
    store, peer, port = free_ports(3)
    key = folder / "accounts.key"
    subprocess.run(["openssl", "genrsa", "-out", key], check=True, capture_output=True)
    (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
    server = {
        "server": f"https://127.0.0.1:{port}",
        "certificate-authority": str(folder / "apiserver.crt"),
    }
    config = {
        "clusters": [{"name": "test", "cluster": server}],
        "users": [{"name": "test", "user": {"token": token}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "current-context": "test",
    }
    cluster.config.write_text(
        json.dumps({"apiVersion": "v1", "kind": "Config", **config})
    )

    with ExitStack() as stack:

        def start(*command: str) -> None:
            log = stack.enter_context((folder / f"{command[0]}.log").open("w"))
            process = subprocess.Popen(
                command, cwd=folder, env=cluster.variables, stdout=log, stderr=log
            )
            stack.callback(process.wait)
            stack.callback(process.kill)

        start(
            "etcd",
            f"--listen-client-urls=http://127.0.0.1:{store}",
            f"--advertise-client-urls=http://127.0.0.1:{store}",
            f"--listen-peer-urls=http://127.0.0.1:{peer}",
        )
        start(
            "kube-apiserver",
            f"--etcd-servers=http://127.0.0.1:{store}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            f"--secure-port={port}",
            f"--cert-dir={folder}",
            "--token-auth-file=tokens.csv",
            "--authorization-mode=RBAC",
            "--service-account-issuer=https://127.0.0.1",
            f"--service-account-key-file={key}",
            f"--service-account-signing-key-file={key}",
            "--service-cluster-ip-range=10.0.0.0/24",
            "--allow-privileged",
        )
        try:
            wait_for(
                "the API server",
                lambda: cluster.attempt("get", "--raw=/readyz").returncode == 0,
            )
            start(
                "kube-controller-manager",
                f"--kubeconfig={cluster.config}",
                "--controllers=job,serviceaccount",
                "--leader-elect=false",
                "--secure-port=0",
            )
            yield cluster
        except TimeoutError:
            for log in folder.glob("*.log"):
                print(
                    log.name,
                    *log.read_text().splitlines()[-5:],
                    sep="\n",
                    file=sys.stderr,
                )
            raise
