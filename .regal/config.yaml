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
    # Rego may not list the keys of data.
    use-object-keys:
      ignore:
        files: [stray_settings.rego]
  imports:
    # Adapters read the plan, and the plan's scope is their types. No rule depends on itself, which the compiler checks.
    circular-import:
      level: ignore
    # These read the settings, or look for them in the wrong place.
    unresolved-reference:
      except-paths:
        - data.capacity
        - data.capasity
        - data.waivers
        - data.capacity_gate.stray_settings.problems
      ignore:
        files: [stray_settings.rego]
  performance:
    non-loop-expression:
      ignore:
        files: ["*_test.rego"]
    with-outside-test-context:
      ignore:
        files: ["*_test.rego"]
  style:
    external-reference:
      ignore:
        files: ["*_test.rego"]
    line-length:
      max-line-length: 180
      ignore:
        files: [catalog_data.rego]
