#!/bin/sh
# Merges the array's shards: merge.sbatch DIR
#SBATCH --job-name=acreplay-merge
exec "${ACREPLAY:-acreplay}" merge "$1/shards" --out "$1/merged"
