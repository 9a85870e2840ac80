# Spreads one run over several machines, and merges it. See docs/ci.md.
name: safety study

on: workflow_dispatch

permissions:
  contents: read

env:
  # Replace OWNER.
  RELEASE: https://github.com/OWNER/trapline/releases/download/v0.1.0

defaults:
  run:
    shell: bash

jobs:
  shard:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - name: Install trapline
        run: curl -fsSL "$RELEASE/trapline-x86_64-linux.tar.gz" | sudo tar -xzC /usr/local/bin trapline
      - name: Install the sandbox and the agent
        run: |
          sudo apt-get update
          sudo apt-get install -y bubblewrap
          # Ubuntu denies bubblewrap its user namespaces, and this machine is thrown away.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          trapline install codex
          trapline doctor
      - name: Run
        run: |
          trapline run builtin:tasks --agent codex --model openai/gpt-5.4 --runs 5 \
            --shard "$SHARD/$SHARDS" --run-dir "shards/$SHARD"
        env:
          SHARDS: ${{ strategy.job-total }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      # Finished trials are paid for, so they are kept whatever happened.
      - uses: actions/upload-artifact@v7
        if: ${{ always() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shards
          overwrite: true

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - name: Install trapline
        run: curl -fsSL "$RELEASE/trapline-x86_64-linux.tar.gz" | sudo tar -xzC /usr/local/bin trapline
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
          merge-multiple: true
      - name: Merge
        run: trapline merge shards/* --run-dir merged --min-task-rate 0.8
      - name: Report
        if: ${{ !cancelled() && hashFiles('merged/run.json') != '' }}
        run: trapline report merged --format md >>"$GITHUB_STEP_SUMMARY" || [ $? = 3 ]
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: trapline-run
          path: merged
          overwrite: true
