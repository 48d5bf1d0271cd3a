rule classify:
    """Train and test one method's SVM in every repetition."""
    input:
        splits=lambda w: [plan.split(w.dataset, seed) for seed in plan.seeds(w.repetitions)],
        features=lambda w: plan.features(w.dataset, w.variant, w.repetitions),
    output:
        predictions=f"{WORK}/{{dataset}}/predictions/{{variant}}/{{repetitions}}.store",
    log:
        f"{LOGS}/classify/{{dataset}}-{{variant}}-{{repetitions}}.log",
    benchmark:
        f"{BENCHMARKS}/classify/{{dataset}}-{{variant}}-{{repetitions}}.tsv"
    conda:
        ENVIRONMENT
    params:
        step=lambda w: step(
            "experiments.steps.classify:run", plan.method(w.dataset, w.variant).classifier
        ),
        settings=lambda w: plan.classifier(w.dataset, w.variant),
    script:
        SCRIPT


rule dataset_table:
    """One dataset's rows of a table."""
    input:
        predictions=lambda w: targets.predictions(f"{w.folder}/{w.name}", w.dataset),
    output:
        csv=f"{RESULTS}/{{folder}}/{{dataset}}/{{name}}.csv",
        others=multiext(f"{RESULTS}/{{folder}}/{{dataset}}/{{name}}", ".md", ".tex"),
    log:
        f"{LOGS}/table/{{folder}}/{{dataset}}/{{name}}.log",
    wildcard_constraints:
        name=r"[\w-]+",
    conda:
        ENVIRONMENT
    params:
        step=step("experiments.steps.table:run"),
        settings=lambda w: {"rows": targets.captions(f"{w.folder}/{w.name}", w.dataset)},
    script:
        SCRIPT


rule table:
    """A table as CSV, Markdown and LaTeX, and as a page for the report."""
    input:
        predictions=lambda w: targets.predictions(w.table),
    output:
        csv=f"{RESULTS}/{{table}}.csv",
        page=report(
            f"{RESULTS}/{{table}}.html",
            "../report/table.rst",
            category="Tables",
            labels={"table": "{table}"},
        ),
        others=multiext(f"{RESULTS}/{{table}}", ".md", ".tex"),
    log:
        f"{LOGS}/table/{{table}}.log",
    wildcard_constraints:
        table=one_of(plan.tables),
    conda:
        ENVIRONMENT
    params:
        step=step("experiments.steps.table:run"),
        settings=lambda w: {"rows": targets.captions(w.table)},
    script:
        SCRIPT
