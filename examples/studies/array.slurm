#!/bin/bash
# A campaign as a Slurm job array, on a shared disk:
#   sbatch array.slurm study.toml results
# The last job to end writes results/fits.csv. After a time limit, submit it again.

#SBATCH --array=0-7
#SBATCH --cpus-per-task=4
#SBATCH --mem-per-cpu=200M
#SBATCH --time=01:00:00
#SBATCH --requeue

knell campaign "$1" --out "$2" --shard "$SLURM_ARRAY_TASK_ID/8" --threads "$SLURM_CPUS_PER_TASK"
