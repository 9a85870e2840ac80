#!/bin/bash
set -euo pipefail
bash /solution/solve.sh
