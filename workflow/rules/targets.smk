# Committed results are up to date in Snakemake's eyes, so targets also ask for what they come from.


rule demo:
    """Every stage, offline, on images that scikit-image ships."""
    default_target: True
    input:
        plan.table_files("demo/table"),
        plan.collection_files("demo/coins"),


rule table1:
    """The paper's Table 1, and its codebooks (Figure 5)."""
    input:
        plan.table_files("paper/table"),
        f"{RESULTS}/paper/figure5.png",


rule own:
    """A codebook, features, pavings, detections and sketches of the images in `own.folder`."""
    input:
        lambda _: plan.own_files(),
