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
    # Listing the keys of data, or of the rules, would depend on every rule under them.
    use-object-keys:
      ignore:
        files: [stray_settings.rego, facts.rego, unreadable_plan.rego]
  imports:
    circular-import:
      level: error
    # These read the settings, or look for them in the wrong place.
    unresolved-reference:
      except-paths:
        - data.capacity
        - data.capasity
        - data.waivers
        # The name of the plan's file, which conftest and capacity check give.
        - data.conftest
        - data.conftest.file.*
        # Inventories, as capacity check gives them, and the keys of one as conftest gives it.
        - data.capacity_inventories.files
        - data.account_names
        - data.accounts
        - data.all_regions
        - data.format_version
        - data.gaps
        - data.holdings
        - data.idle_monthly_cost
        - data.measured_at
        - data.regions
        # A team's rules, which capacity check adds.
        - data.capacity_gate.team.*
        # Regal does not index a file that it ignores.
        - data.capacity_gate.stray_settings.mistakes
      ignore:
        files: [stray_settings.rego]
  performance:
    non-loop-expression:
      ignore:
        files: ["*_test.rego"]
    # A host's entry point takes the plan out of the host's own input.
    with-outside-test-context:
      ignore:
        files: ["*_test.rego", entry.rego, facts.rego]
  style:
    external-reference:
      ignore:
        files: ["*_test.rego"]
    line-length:
      max-line-length: 120
      ignore:
        files: [catalog_data.rego]
