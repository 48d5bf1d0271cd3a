$schema: "https://json-schema.org/draft/2020-12/schema"
description: The configuration of the activebasis workflow; config/README.md explains it.
type: object
additionalProperties: false
properties:
  results: { type: string, minLength: 1 }
  data: { type: [string, "null"] }
  only: { type: [string, array], items: { type: string } }
  versions: { type: string, description: Set by the workflow. }
  seed: { type: integer, minimum: 0 }
  shards: { $ref: "#/$defs/count" }
  max_sketches: { type: integer, minimum: 0 }
  templates: { $ref: "#/$defs/templates" }
  own:
    type: object
    additionalProperties: false
    properties:
      folder: { type: [string, "null"] }
      max_images: { $ref: "#/$defs/limit" }
      templates: { $ref: "#/$defs/templates" }
      train_per_class: { type: [integer, "null"], minimum: 2 }
      test_per_class: { $ref: "#/$defs/limit" }
      positive: { type: [string, "null"] }
      methods: { $ref: "#/$defs/names" }
      repetitions: { $ref: "#/$defs/count" }
  sources:
    type: object
    propertyNames: { $ref: "#/$defs/name" }
    additionalProperties:
      type: object
      additionalProperties: false
      required: [root, archives, counts]
      properties:
        root: { type: string }
        counts: { type: object, additionalProperties: { $ref: "#/$defs/count" } }
        archives:
          type: array
          minItems: 1
          items:
            type: object
            additionalProperties: false
            required: [url, file, hash, folder]
            properties:
              url: { type: string }
              file: { type: string, pattern: '^[\w-][\w.-]*$' }
              hash: { type: [string, "null"] }
              folder: { $ref: "#/$defs/name" }
  datasets:
    type: object
    propertyNames: { $ref: "#/$defs/name" }
    additionalProperties:
      type: object
      additionalProperties: false
      required: [folder, train_per_class]
      properties:
        folder: { type: string }
        classes: { type: object, minProperties: 2, additionalProperties: { type: string } }
        positive: { type: [string, "null"] }
        max_images: { $ref: "#/$defs/limit" }
        train_per_class: { type: integer, minimum: 2 }
        test_per_class: { $ref: "#/$defs/limit" }
        max_repetitions: { $ref: "#/$defs/count" }
        templates: { $ref: "#/$defs/templates" }
        published:
          type: object
          additionalProperties: { type: [number, "null"], minimum: 0, maximum: 100 }
        groups: { type: array, items: { $ref: "#/$defs/count" } }
  variants:
    type: object
    propertyNames: { $ref: "#/$defs/name" }
    additionalProperties:
      type: object
      additionalProperties: false
      required: [method]
      properties:
        method: { type: string }
        label: { type: string }
        options:
          type: object
          $ref: "#/$defs/template_types"
          properties:
            size: { $ref: "#/$defs/count" }
  tables:
    type: object
    propertyNames: { $ref: "#/$defs/output" }
    additionalProperties:
      type: object
      additionalProperties: false
      required: [repetitions, rows]
      properties:
        repetitions: { $ref: "#/$defs/count" }
        timed: { type: boolean }
        rows:
          type: object
          additionalProperties: { type: [array, "null"], items: { type: string } }
  collections:
    type: object
    propertyNames: { $ref: "#/$defs/output" }
    additionalProperties:
      type: object
      additionalProperties: false
      required: [images]
      properties:
        images: { type: string }
        max_images: { $ref: "#/$defs/limit" }
        templates: { $ref: "#/$defs/templates" }
  figures:
    type: object
    propertyNames: { $ref: "#/$defs/output" }
    additionalProperties:
      type: object
      additionalProperties: false
      required: [collections, examples, coloured, boxes]
      properties:
        collections: { $ref: "#/$defs/names" }
        examples: { $ref: "#/$defs/count" }
        coloured: { type: boolean }
        boxes: { type: boolean }

$defs:
  count: { type: integer, minimum: 1 }
  limit: { type: [integer, "null"], minimum: 1 }
  name: { type: string, pattern: '^[\w-]+$' }
  names: { type: array, minItems: 1, items: { type: string } }
  output: { type: string, pattern: '^[\w-]+/[\w-]+$' }
  templates: { $ref: "#/$defs/template_types", unevaluatedProperties: false }
  # The library checks their ranges, before any job starts.
  template_types:
    type: object
    properties:
      n_templates: { type: integer }
      template_size: { type: integer }
      n_elements: { type: integer }
      image_area: { type: [integer, "null"] }
      scales: { type: array, items: { type: number } }
      rotations: { type: [array, string], items: { type: number } }
      mirror: { type: boolean }
      border: { type: integer }
      shift: { type: integer }
      turn: { type: integer }
      log: { type: boolean }
      window: { type: [integer, "null"] }
      saturation: { type: number }
      cost: { type: number }
      n_iter: { type: integer }
      n_init: { type: integer }
      max_patches: { type: integer }
      min_lambda: { type: number }
      clearance: { type: number }
      centred: { type: boolean }
      inhibition: { type: string }
