# A committed result looks up to date to Snakemake, so targets also ask for what it comes from.


rule demo:
    """Every kind of rule, offline, on images that scikit-image ships."""
    default_target: True
    input:
        targets.table_files("demo/table"),
        targets.collection_files("demo/coins"),
        targets.figure_files("demo"),
        results("demo/figure5.png", *[f"demo/{name}.png" for name in ANALYSES]),
        results("demo/explanation-lfw-demo-plus.png"),
        results("demo-textures/table.csv", "demo-textures/confusion-surfaces-textons.png"),
        results(*[f"demo-textures/{name}.png" for name in TEXTURE_PICTURES]),


rule table1:
    """The paper's Table 1, and its codebooks (Figure 5)."""
    input:
        targets.table_files("paper/table"),
        results("paper/figure5.png"),


rule paper:
    """Table 1 and Figures 1 to 5."""
    input:
        rules.table1.input,
        targets.figure_files("paper"),


rule analysis:
    """What the paper claims but does not measure."""
    input:
        [
            targets.table_files(f"analysis/{name}")
            for name in ("table", "sizes", "ablation", "people")
        ],
        results(*[f"analysis/{name}.png" for name in ANALYSES]),


rule beyond:
    """The classifier `templates-plus` against the paper's method and the strongest baseline."""
    input:
        targets.table_files("beyond/table"),
        targets.table_files("beyond/ablation"),
        results("beyond/explanation-faces-templates-plus.png"),


rule textures:
    """The classic texture and bag-of-words methods."""
    input:
        targets.table_files("textures/table"),
        results(*[f"textures/{name}.png" for name in TEXTURE_PICTURES]),
        results("textures/confusion-kth_tips-textons.png"),


rule all:
    """Every table and figure."""
    input:
        rules.paper.input,
        rules.analysis.input,
        rules.beyond.input,
        rules.textures.input,


rule own:
    """A codebook, features, pavings, detections and sketches of the images in `own.folder`."""
    input:
        lambda _: targets.own_files(),
