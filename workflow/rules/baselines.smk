rule describe:
    """Find a dataset's SIFT descriptors, once for all repetitions."""
    input:
        images=lambda w: plan.images(w.dataset, plan.settings[w.key]["area"]),
    output:
        descriptors=f"{WORK}/{{dataset}}/{{key}}.store",
        cost=f"{WORK}/{{dataset}}/{{key}}.cost",
    log:
        f"{LOGS}/describe/{{dataset}}-{{key}}.log",
    benchmark:
        f"{BENCHMARKS}/describe/{{dataset}}-{{key}}.tsv"
    wildcard_constraints:
        key="descriptors-[0-9a-f]+",
    conda:
        ENVIRONMENT
    threads: 8
    params:
        step=lambda w: step("experiments.steps.describe:run", plan.settings[w.key]["recipe"]),
        settings=lambda w: {"recipe": plan.settings[w.key]["recipe"]},
    script:
        SCRIPT


rule baseline:
    """Fit any other method on one repetition's training images, and apply it."""
    input:
        unpack(lambda w: plan.inputs(w.dataset, w.key, w.seed)),
    output:
        features=f"{WORK}/{{dataset}}/{{key}}/{{seed}}/features.store",
    log:
        f"{LOGS}/baseline/{{dataset}}-{{key}}-{{seed}}.log",
    benchmark:
        f"{BENCHMARKS}/baseline/{{dataset}}-{{key}}-{{seed}}.tsv"
    conda:
        ENVIRONMENT
    params:
        step=lambda w: step("experiments.steps.baseline:run", plan.settings[w.key]["recipe"]),
        settings=lambda w: {
            name: plan.settings[w.key][name] for name in ("recipe", "options", "all_classes")
        },
    script:
        SCRIPT
