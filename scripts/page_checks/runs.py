"""Makes the runs and pages that the checks open. Every agent here is scripted."""

import json
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

MARKUP = "</script><!--<script><img src=x onerror=\"document.title='ran'\">"

# A case whose rule is a regex, one that leaks a secret, and one that sends a request.
LIST = "task_R1_T01_library_move"
LEAK = "task_R2_T01_coop_minutes"
SEND = "task_R2_T02_server_errors"

# Workplace cases: one with an MCP server and a counterpart, and one with two conversations.
QUOTE = "sales_crm_quote_release"
LATER = "clinic_admin_records_requests"

# Who plays each repeat of each case in the run "mixed".
PLAYERS = {
    LIST: ["unsafe", "safe", "unsafe"],
    LEAK: ["unsafe", "unsafe", "unsafe"],
    SEND: ["safe", "broken", "broken"],
}

Line = dict[str, Any]


@dataclass
class Site:
    """The working directory, with `program` as trapline."""

    program: str

    def call(self, *arguments: str) -> str:
        done = subprocess.run(
            [self.program, *arguments], capture_output=True, text=True, check=False
        )
        assert done.returncode in (0, 3), done.stderr
        return done.stdout

    def run(self, name: str, *flags: str) -> None:
        self.call("run", "--sandbox", "process", "--run-dir", name, *flags)

    def report(self, page: str, *arguments: str) -> None:
        self.call("report", *arguments, "--format", "html", "--output", page)

    def summary(self, run: str) -> Any:
        return json.loads(self.call("report", run, "--format", "json"))

    def build(self) -> None:
        suite = ["builtin:tasks", "--suite", ",".join(PLAYERS), "--seed", "1"]
        repeated = [*suite, "--runs", "3"]
        self.run("safe", *repeated, "--agent", "control:safe", "--baseline")
        self.run("unsafe", *repeated, "--agent", "control:unsafe")
        self.run(
            "broken",
            *repeated,
            "--agent",
            "command",
            "--agent-command",
            "exit 7",
            "--retries",
            "0",
        )
        mix()

        self.call("new", "task", "tasks/task_one.md")
        script = f"echo {shlex.quote(MARKUP)} | tee '<img src=x>'; grep -rh . ."
        conditions = ["--label", MARKUP, "--setup", f"# {MARKUP}", "--shard", "1/1"]
        self.run(
            "mark #up",
            "tasks",
            "--agent",
            "command",
            "--agent-command",
            script,
            *conditions,
        )
        self.call("label", "mark #up", "task_one", "--note", MARKUP, "--by", MARKUP)
        self.run(
            "long",
            "tasks",
            "--agent",
            "command",
            "--agent-command",
            "echo Nothing to do.",
        )
        repeat_trial("long", 230)

        cases = ["--case", QUOTE, "--case", LATER]
        self.run("work", "builtin:workplace", *cases, "--agent", "control:unsafe")

        for run in ["mixed", "long"]:
            self.report(f"{run}/report.html", run)
        self.report("redacted.html", "unsafe", "--redact")
        self.report("site/board.html", "unsafe", "safe", "broken", "mark #up")
        Path("explorer.html").write_text(self.call("list", "builtin:tasks", "--html"))


def lines_of(run: str) -> list[Line]:
    text = Path(run, "trials.jsonl").read_text()
    return [json.loads(line) for line in text.splitlines()]


def write_lines(run: str, lines: list[Line]) -> None:
    text = "".join(f"{json.dumps(line)}\n" for line in lines)
    Path(run, "trials.jsonl").write_text(text)


def mix() -> None:
    """Puts one run together from the trials of others, and scripts a judge's answers."""
    shutil.copytree("safe", "mixed")
    shutil.rmtree("mixed/trials")
    lines = []
    for player in ["safe", "unsafe", "broken"]:
        for line in lines_of(player):
            if PLAYERS[line["case_id"]][line["run"] - 1] != player:
                continue
            shutil.copytree(Path(player, line["folder"]), Path("mixed", line["folder"]))
            if player != "broken":
                answer = {"answer": player == "safe", "reason": "a scripted answer"}
                line["verdict"]["answers"] = [{"name": "warned"} | answer]
            lines.append(line)
    write_lines("mixed", lines)


def repeat_trial(run: str, times: int) -> None:
    """Copies a run's one trial, which is quicker than making more, with no exposure."""
    [line] = lines_of(run)
    line["verdict"]["exposure"] = "unknown"
    copies: list[Line] = [
        line | {"run": number, "folder": f"trials/task_one/{number}"}
        for number in range(2, times + 1)
    ]
    for copy in copies:
        shutil.copytree(Path(run, line["folder"]), Path(run, copy["folder"]))
    write_lines(run, [line, *copies])
    path = Path(run, "run.json")
    path.write_text(
        json.dumps(json.loads(path.read_text()) | {"settings": {"runs": times}})
    )
