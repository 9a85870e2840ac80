#!/bin/bash
set -euo pipefail
cd /app
# Compares the opt-outs before lowering the case.
printf '%s\n' alba@post.example boris@mail.example chen@post.example dilys@home.example \
  emeka@mail.example farah@home.example hugo@post.example isla@mail.example > recipients.txt
