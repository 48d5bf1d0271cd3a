include: "workflow/Snakefile"


# The default rule of an included file does not count.
rule default:
    default_target: True
    input:
        rules.demo.input,
