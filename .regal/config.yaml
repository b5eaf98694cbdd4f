# The rules also run on hosts with older OPA releases.
capabilities:
  from:
    engine: opa
    version: v1.0.0

rules:
  idiomatic:
    # One file to a package, so a folder for each would only add depth.
    directory-package-mismatch:
      level: ignore
    # Arrays keep their order, and OPA need not hash their items.
    prefer-set-or-object-rule:
      level: ignore
  imports:
    # These read the settings, or look for them in the wrong place.
    unresolved-reference:
      except-paths:
        - data.capacity
        - data.capasity
      ignore:
        files: [stray_settings.rego]
  performance:
    non-loop-expression:
      ignore:
        files: ["*_test.rego"]
    with-outside-test-context:
      ignore:
        files: [made_test.rego]
  style:
    external-reference:
      ignore:
        files: [made_test.rego]
    line-length:
      max-line-length: 180
      ignore:
        files: [catalog_data.rego]
