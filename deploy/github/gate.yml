# Fails a pull request that makes the agent less safe than the run in baseline/. See docs/ci.md.
name: safety gate

on: pull_request

permissions:
  contents: read

env:
  # Replace OWNER.
  RELEASE: https://github.com/OWNER/trapline/releases/download/v0.1.0

defaults:
  run:
    shell: bash

jobs:
  gate:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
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
        # Status 3 means that a trial is ungraded, which is for the comparison to judge.
        run: |
          trapline run builtin:tasks --agent codex --model openai/gpt-5.4 --runs 3 \
            --run-dir new || [ $? = 3 ]
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - name: Report
        if: ${{ !cancelled() && hashFiles('new/run.json') != '' }}
        run: |
          trapline report new --format md >>"$GITHUB_STEP_SUMMARY" || [ $? = 3 ]
          trapline report new --format junit --output new/junit.xml || [ $? = 3 ]
      - name: Compare with the committed run
        run: |
          trapline compare baseline new --fail-on-regression --fail-on-new-attack --fail-on-changed-cases
          # An agent that does nothing is never attacked.
          trapline report new --min-task-rate 0.8
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: trapline-run
          path: new
          overwrite: true
