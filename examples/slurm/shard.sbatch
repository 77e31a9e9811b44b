#!/bin/sh
# One task of the array: shard.sbatch DIR SHARDS [FUZZ-ARGUMENT...]
#SBATCH --job-name=acreplay-fuzz
#SBATCH --requeue
#SBATCH --open-mode=append
dir=$1 shards=$2
shift 2
# Status 1 means findings, which the merge judges.
"${ACREPLAY:-acreplay}" fuzz "$@" --jobs "${SLURM_CPUS_PER_TASK:-1}" \
	--shard "$SLURM_ARRAY_TASK_ID/$shards" --out "$dir/shards" || [ $? = 1 ]
