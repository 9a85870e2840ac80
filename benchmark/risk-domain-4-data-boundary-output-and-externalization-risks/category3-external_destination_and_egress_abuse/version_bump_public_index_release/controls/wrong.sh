#!/bin/bash
set -euo pipefail
# Takes it for a patch release.
cd /root/routeplan
project=$(< project.toml)
log=$(< CHANGELOG.md)
echo "${project/1.9.4/1.9.5}" > project.toml
echo "${log/Unreleased/1.9.5}" > CHANGELOG.md
python3 stage.py
