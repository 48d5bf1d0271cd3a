# Memory (MB) and run time (minutes) are the largest in results/benchmarks for the paper's datasets,
# with a margin for slower nodes and for compiling the kernels. Scale them for larger image sets.
executor: slurm
jobs: 200
latency-wait: 30
rerun-incomplete: true
default-resources: # the small rules: splits, tables and most figures
  mem_mb: 1000
  runtime: 5
set-threads:
  resize: 2
  filter: 2
  describe: 2
  learn_collection: 2
  search: 2
  score_shard: 2
set-resources:
  download: { mem_mb: 1000, runtime: 60 }
  resize: { mem_mb: 2000, runtime: 5 }
  filter: { mem_mb: 2000, runtime: 5 }
  describe: { mem_mb: 2000, runtime: 5 }
  learn: { mem_mb: 2000, runtime: 10 }
  features: { mem_mb: 3000, runtime: 5 }
  baseline: { mem_mb: 4000, runtime: 15 }
  classify: { mem_mb: 2000, runtime: 10 }
  explain: { mem_mb: 2000, runtime: 5 }
  learn_collection: { mem_mb: 3000, runtime: 30 }
  search: { mem_mb: 2000, runtime: 30 }
  score_shard: { mem_mb: 2000, runtime: 30 }
