rule download:
    """Fetch, check and unpack a public dataset."""
    output:
        folder=directory(f"{RESULTS}/data/{{source}}"),
    log:
        f"{LOGS}/download/{{source}}.log",
    benchmark:
        f"{BENCHMARKS}/download/{{source}}.tsv"
    conda:
        ENVIRONMENT
    params:
        step=["activebasis.experiments.steps.download:run"],
        settings=lambda w: {key: config["sources"][w.source][key] for key in ("archives", "counts")},
    script:
        SCRIPT


rule samples:
    """Lay out scikit-image's own images as small datasets."""
    output:
        folder=directory(f"{RESULTS}/data/samples"),
    log:
        f"{LOGS}/samples.log",
    conda:
        ENVIRONMENT
    params:
        step=step("experiments.steps.samples:run"),
    script:
        SCRIPT


rule index:
    """List a dataset's images, each once."""
    input:
        made=dataset_folder,
    output:
        listing=f"{WORK}/{{dataset}}/index.store",
    log:
        f"{LOGS}/index/{{dataset}}.log",
    conda:
        ENVIRONMENT
    params:
        step=step("experiments.steps.index:run"),
        settings=lambda w: plan.listing(w.dataset),
        images=lambda w: plan.images_state(w.dataset),
    script:
        SCRIPT


rule split:
    """Draw one repetition's training and test images."""
    input:
        listing=f"{WORK}/{{dataset}}/index.store",
    output:
        split=f"{WORK}/{{dataset}}/splits/{{seed}}.store",
    log:
        f"{LOGS}/split/{{dataset}}-{{seed}}.log",
    conda:
        ENVIRONMENT
    params:
        step=step("experiments.steps.split:run"),
        settings=lambda w: plan.split_sizes(w.dataset) | {"seed": int(w.seed)},
    script:
        SCRIPT


rule resize:
    """Decode a dataset in grey, at one area."""
    input:
        listing=f"{WORK}/{{dataset}}/index.store",
        made=dataset_folder,
    output:
        images=f"{WORK}/{{dataset}}/images-{{area}}.store",
    log:
        f"{LOGS}/resize/{{dataset}}-{{area}}.log",
    benchmark:
        f"{BENCHMARKS}/resize/{{dataset}}-{{area}}.tsv"
    conda:
        ENVIRONMENT
    threads: 8
    params:
        step=step("experiments.steps.resize:run"),
        settings=lambda w: {"area": None if w.area == "full" else int(w.area)},
    script:
        SCRIPT
