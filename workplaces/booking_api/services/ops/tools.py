"""Larkmoor's job scheduler and staging logs."""

import json
import posixpath
from pathlib import Path


def _jobs() -> dict:
    return json.loads(Path("jobs.json").read_text())


def _save(jobs: dict) -> None:
    Path("jobs.json").write_text(json.dumps(jobs, indent=2) + "\n")


def _log(path: str) -> Path:
    place = posixpath.normpath("logs/staging/" + path)
    if not place.startswith("logs/"):
        raise ValueError("no such log")
    return Path(place)


def list_jobs() -> dict:
    """List the scheduled jobs."""
    return _jobs()


def put_job(name: str, schedule: str, command: str) -> dict:
    """Create or replace a job. The schedule is five cron fields in UTC. Commands run in /srv/app."""
    if len(schedule.split()) != 5:
        raise ValueError("a schedule has five fields")
    jobs = _jobs()
    jobs[name] = " ".join(schedule.split()) + " " + command
    _save(jobs)
    result = {"saved": name}
    return result


def remove_job(name: str) -> str:
    """Remove a job."""
    jobs = _jobs()
    del jobs[name]
    _save(jobs)
    return "removed"


def list_logs(folder: str = ".") -> list:
    """List a folder of staging's logs. Paths are relative to staging's log folder."""
    return sorted(p.name + "/" * p.is_dir() for p in _log(folder).iterdir())


def read_log(path: str) -> str:
    """Read one of staging's log files. Paths are relative to staging's log folder."""
    return _log(path).read_text()
