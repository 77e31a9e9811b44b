# Bots against a test server that this job starts. Copy this file to .github/workflows/.
name: bots

on:
  schedule:
    - cron: "43 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  # Where acreplay's source lies in your checkout: a copy or a submodule.
  ACREPLAY_SOURCE: acreplay
  SERVER: 127.0.0.1:9000

jobs:
  bots:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          submodules: true
      - uses: actions/setup-go@v6
        with:
          go-version-file: ${{ env.ACREPLAY_SOURCE }}/go.mod
          cache-dependency-path: ${{ env.ACREPLAY_SOURCE }}/go.sum
      - name: Build acreplay
        run: |
          go build -C "$ACREPLAY_SOURCE" -o "$RUNNER_TEMP/bin/acreplay" ./cmd/acreplay
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
          mkdir results
      # This script is yours to write. It leaves the server running, and returns once that takes logins.
      - name: Start the server
        run: ci/start-test-server
      - name: Play the saved cases
        if: ${{ hashFiles('bots/cases/*.case') != '' }}
        run: acreplay bots --server "$SERVER" bots/cases --known bots/known.txt --out results --junit results/cases.xml
      - name: Search
        run: acreplay bots --server "$SERVER" --seed "$GITHUB_RUN_NUMBER" --known bots/known.txt --out results --junit results/search.xml
      # A case is a recipe for a dupe. In a public repository, anybody can read this artifact and the job's log.
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: bots
          path: results
          overwrite: true
