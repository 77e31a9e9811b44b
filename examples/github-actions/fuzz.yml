# A nightly fuzzing campaign in four shards. Copy this file to .github/workflows/.
name: fuzz

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  # Where acreplay's source lies in your checkout: a copy or a submodule.
  ACREPLAY_SOURCE: .
  # The runs of the whole campaign.
  RUNS: 2000000

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          submodules: true
      - uses: actions/setup-go@v6
        with:
          go-version-file: ${{ env.ACREPLAY_SOURCE }}/go.mod
          cache-dependency-path: ${{ env.ACREPLAY_SOURCE }}/go.sum
      - run: go build -C "$ACREPLAY_SOURCE" -o "$RUNNER_TEMP/acreplay" ./cmd/acreplay
      - uses: actions/upload-artifact@v4
        with:
          name: acreplay
          path: ${{ runner.temp }}/acreplay
          overwrite: true

  shard:
    needs: build
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: acreplay
      # The run's number stays the same when a job is run again, and so does the shard's work.
      # Status 1 means findings, which the merge judges.
      - name: Fuzz
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: |
          chmod +x acreplay
          ./acreplay fuzz --seed "$GITHUB_RUN_NUMBER" --runs "$RUNS" --shard "$SHARD" --out shards || [ $? = 1 ]
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shards
          overwrite: true

  merge:
    needs: [build, shard]
    # Also after a shard has failed, to say which is missing.
    if: ${{ !cancelled() && needs.build.result == 'success' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: acreplay
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          merge-multiple: true
          path: shards
      - name: Merge
        run: |
          chmod +x acreplay
          ./acreplay merge shards --out merged
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: merged
          path: merged
          overwrite: true
