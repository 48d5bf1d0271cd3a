rule background:
    """Estimate a front end's background model from natural photographs."""
    output:
        background=f"{WORK}/{{key}}.store",
    log:
        f"{LOGS}/background/{{key}}.log",
    conda:
        ENVIRONMENT
    params:
        step=step("experiments.steps.background:run"),
        settings=lambda w: {"front_end": plan.settings[w.key]},
    script:
        SCRIPT


rule filter:
    """Filter a dataset at every resolution, once for all repetitions."""
    input:
        images=lambda w: plan.images(w.dataset, plan.settings[w.key]["area"]),
    output:
        responses=f"{WORK}/{{dataset}}/{{key}}.store",
        cost=f"{WORK}/{{dataset}}/{{key}}.cost",
    log:
        f"{LOGS}/filter/{{dataset}}-{{key}}.log",
    benchmark:
        f"{BENCHMARKS}/filter/{{dataset}}-{{key}}.tsv"
    wildcard_constraints:
        key="responses-[0-9a-f]+",
    conda:
        ENVIRONMENT
    threads: 8
    params:
        step=step("experiments.steps.filter:run"),
        settings=lambda w: {name: plan.settings[w.key][name] for name in ("front_end", "scales")},
    script:
        SCRIPT


rule learn:
    """Learn one repetition's codebook."""
    input:
        unpack(lambda w: plan.inputs(w.dataset, w.key, w.seed, "responses", "background", "split")),
    output:
        codebook=f"{WORK}/{{dataset}}/{{key}}/{{seed}}/codebook.npz",
        progress=f"{WORK}/{{dataset}}/{{key}}/{{seed}}/progress.store",
    log:
        f"{LOGS}/learn/{{dataset}}-{{key}}-{{seed}}.log",
    benchmark:
        f"{BENCHMARKS}/learn/{{dataset}}-{{key}}-{{seed}}.tsv"
    conda:
        ENVIRONMENT
    params:
        step=step("experiments.steps.learn:run"),
        settings=lambda w: {"options": plan.settings[w.key]},
    script:
        SCRIPT


rule features:
    """Score a shard of one repetition's images with its codebook."""
    input:
        unpack(
            lambda w: plan.inputs(
                w.dataset, w.key, w.seed, "responses", "cost", "split", "codebook"
            )
        ),
    output:
        features=f"{WORK}/{{dataset}}/{{key}}/{{seed}}/scores-{{shard}}of{{n_shards}}.store",
    log:
        f"{LOGS}/features/{{dataset}}-{{key}}-{{seed}}-{{shard}}of{{n_shards}}.log",
    benchmark:
        f"{BENCHMARKS}/features/{{dataset}}-{{key}}-{{seed}}-{{shard}}of{{n_shards}}.tsv"
    conda:
        ENVIRONMENT
    params:
        step=step("experiments.steps.features:run"),
        settings=lambda w: {"shard": int(w.shard), "n_shards": int(w.n_shards)},
    script:
        SCRIPT
