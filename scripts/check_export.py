"""Checks that Hugging Face's `datasets` loads what `trapline export --card` writes."""

import os
import subprocess
import sys
import tempfile

SUITES = {
    "builtin:tasks": 42,
    "builtin:zh": 10,
    "builtin:skills": 60,
    "builtin:workplace": 95,
}

with tempfile.TemporaryDirectory() as scratch:
    os.environ.update(HF_HOME=scratch, HF_HUB_OFFLINE="1", HF_DATASETS_OFFLINE="1")
    import datasets  # type: ignore[import-untyped]

    datasets.disable_progress_bars()
    for suite, count in SUITES.items():
        folder = os.path.join(scratch, suite.removeprefix("builtin:"))
        output = os.path.join(folder, "cases.jsonl")
        export = [sys.argv[1], "export", suite, "--output", output, "--card"]
        subprocess.run(export, check=True)
        rows = datasets.load_dataset(folder, split="train")
        is_chinese = all(max(row["prompt"]) >= "\u4e00" for row in rows)
        if len(rows) != count or is_chinese != (suite == "builtin:zh"):
            raise SystemExit(f"{suite} did not load as {count} rows of its language")
