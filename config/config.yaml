# The paper's settings. config/README.md explains each key.
results: results
data: null # a folder of datasets that need no download; by default $ACTIVEBASIS_DATA
only: [] # datasets to run; empty runs all
seed: 0 # repetition n uses seed + n
shards: 1
max_sketches: 100

templates:
  n_templates: 20
  template_size: 72
  n_elements: 12
  image_area: 22500
  scales: [0.9, 1.0, 1.1]
  rotations: [-22.5, 0, 22.5]
  n_iter: 10
  n_init: 3
  max_patches: 30
  log: true

# Your own images, for the target `own`.
own:
  folder: null
  templates: {}
  train_per_class: null # set it to classify the folder's subfolders too
  test_per_class: null
  positive: null
  methods: [majority, templates, dense-sift-pyramid]
  repetitions: 3

sources:
  caltech101:
    root: 101_ObjectCategories
    archives:
      - url: https://data.caltech.edu/records/mzrjq-6wc02/files/caltech-101.zip?download=1
        file: caltech-101.zip
        hash: sha256:331234750fc7f77520e50d9565e8b6907b03565e30320da1401130db08c61f91
        folder: 101_ObjectCategories
    counts: { 101_ObjectCategories/Faces: 435, 101_ObjectCategories/BACKGROUND_Google: 467 }
  graz02:
    root: ""
    archives:
      - url: https://www-old.emt.tugraz.at/~pinz/data/GRAZ_02/bike.zip
        file: bike.zip
        hash: null
        folder: bike
      - url: https://www-old.emt.tugraz.at/~pinz/data/GRAZ_02/none.zip
        file: none.zip
        hash: null
        folder: none
    counts: { bike: 365, none: 380 }
  kth_tips:
    root: KTH_TIPS
    archives:
      - url: https://www.csc.kth.se/cvap/databases/kth-tips/kth_tips_grey_200x200.tar
        file: kth_tips_grey_200x200.tar
        hash: md5:3aab2bffd539865b237cb3a63dffb14a
        folder: KTH_TIPS
    counts: { KTH_TIPS: 810 }

datasets:
  faces:
    folder: "caltech101:"
    classes: { face: Faces, background: BACKGROUND_Google }
    positive: face
    train_per_class: 225
    templates: { n_templates: 20, template_size: 120, n_elements: 40, image_area: 40000 }
    published: { sift-50: 84.15, sift-500: 89.31, templates: 99.56, templates-linear: 99.56 }
  bikes:
    folder: "graz02:"
    classes: { bike: bike, background: none }
    positive: bike
    train_per_class: 100
    templates: { n_templates: 50, template_size: 72, n_elements: 15, image_area: 40000 }
    published: { sift-50: 53.95, sift-500: 76.69, templates: 81.23, templates-linear: 81.23 }
  caltech101:
    folder: "caltech101:"
    train_per_class: 15
    test_per_class: 15
    max_repetitions: 3
  kth_tips:
    folder: "kth_tips:"
    train_per_class: 40
  lfw:
    folder: samples:lfw
    positive: face
    train_per_class: 30
    templates: { n_templates: 5, template_size: 64, image_area: 6400, n_init: 2 }

variants:
  sift-50: { method: sift, label: sift, options: { size: 50 } }
  sift-500: { method: sift, label: sift, options: { size: 500 } }
  demo-sift: { method: sift, label: sift, options: { size: 50, image_area: 6400 } }

tables:
  paper/table:
    repetitions: 10
    rows:
      faces: [majority, aspect-ratio, sift-50, sift-500, templates-linear, templates]
      bikes: [majority, aspect-ratio, sift-50, sift-500, templates-linear, templates]
  demo/table:
    repetitions: 2
    rows:
      lfw: [majority, demo-sift, templates]

collections:
  demo/coins:
    images: samples:coins.png
    templates: { n_templates: 1, n_elements: 16, image_area: null, rotations: [0], scales: [0.8, 0.9, 1.0, 1.1, 1.25, 1.4] }

figures: {}
