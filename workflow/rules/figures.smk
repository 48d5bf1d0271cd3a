rule codebooks:
    """The codebooks of a table's first repetition."""
    input:
        codebooks=lambda w: plan.codebooks(f"{w.folder}/table"),
    output:
        picture=report(
            f"{RESULTS}/{{folder}}/figure5.png",
            "../report/codebook.rst",
            category="Figures",
            labels={"figure": "{folder}/figure5"},
        ),
    log:
        f"{LOGS}/figures/{{folder}}/figure5.log",
    conda:
        ENVIRONMENT
    params:
        step=step("outputs.codebooks:compare"),
        settings=lambda w: {"titles": plan.table_datasets(f"{w.folder}/table")},
    script:
        SCRIPT
