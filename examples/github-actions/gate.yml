# Fails a pull request that brings a new fault into your client. Copy this file to .github/workflows/.
name: gate

on:
  pull_request:

permissions:
  contents: read

env:
  # Where acreplay's source lies in your checkout: a copy or a submodule.
  ACREPLAY_SOURCE: acreplay
  # The directory of your adapter, the command that builds it there, and the program that this makes.
  ADAPTER_SOURCE: adapter
  BUILD: cargo build --release --locked
  PROGRAM: target/release/example-client

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      # The pull request's own commit, with the history that it takes to find its merge base.
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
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
      - name: Build the adapter, and that of the merge base
        env:
          TARGET: ${{ github.event.pull_request.base.sha }}
        run: |
          git worktree add --detach "$RUNNER_TEMP/base" "$(git merge-base "$TARGET" HEAD)"
          git -C "$RUNNER_TEMP/base" submodule update --init
          (cd "$ADAPTER_SOURCE" && bash -ec "$BUILD")
          (cd "$RUNNER_TEMP/base/$ADAPTER_SOURCE" && bash -ec "$BUILD")
          echo "CLIENT=./$ADAPTER_SOURCE/$PROGRAM" >> "$GITHUB_ENV"
          echo "BASELINE=$RUNNER_TEMP/base/$ADAPTER_SOURCE/$PROGRAM" >> "$GITHUB_ENV"
      - name: Scenarios
        run: acreplay conform --client "$CLIENT" --baseline "$BASELINE" --junit results/conform.xml
      - name: Saved cases
        if: ${{ hashFiles('corpus/*.jsonl') != '' }}
        run: acreplay corpus verify --client "$CLIENT" --baseline "$BASELINE" --junit results/corpus.xml
      # An unchanged client passes on every seed, so each run may try a new one.
      - name: Search
        run: acreplay fuzz --client "$CLIENT" --baseline "$BASELINE" --seed "$GITHUB_RUN_NUMBER" --runs 20000 --out results --junit results/fuzz.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: gate
          path: results
          overwrite: true
