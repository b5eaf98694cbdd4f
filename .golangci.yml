version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - misspell
    - nilerr
    - unconvert
    - unparam
    - usetesting
  settings:
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^time\.(Now|Since|Until)$
          msg: the clock is passed in
    depguard:
      rules:
        terraform:
          files: ["!**/internal/provider/**", "!**/main.go", "!**/internal/test/driver/capacity.go"]
          deny:
            - pkg: github.com/hashicorp/terraform-plugin-framework
              desc: only the provider package knows Terraform's framework
        old-sdk:
          deny:
            - pkg: github.com/hashicorp/terraform-plugin-sdk
              desc: use terraform-plugin-framework
        pure:
          files: ["**/internal/measure/usage/**", "**/internal/decide/*.go", "**/internal/catalog/**"]
          deny:
            - pkg: github.com/aws
              desc: this package is pure
            - pkg: net/http
              desc: this package is pure
        sandbox:
          files: ["**/internal/sandbox/**", "!$test"]
          allow:
            - github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox
          list-mode: lax
          deny:
            - pkg: github.com/terraformprovidercapacity/terraform-provider-capacity
              desc: the sandbox must be able to disagree with the product
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: (_test\.go|^main\.go|^examples/|^internal/test/testenv/)
        linters: [forbidigo]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
