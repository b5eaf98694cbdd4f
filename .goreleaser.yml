# Run it through .ci/release.
version: 2
project_name: terraform-provider-capacity

before:
  hooks:
    - make build
    - .build/capacity policies export --host opa --force .build/policies

builds:
  - &build
    id: provider
    binary: "{{ .ProjectName }}_v{{ .Version }}"
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *build
    id: command
    binary: capacity

archives:
  - id: provider
    ids: [provider]
    formats: [zip]
    name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE]
  - id: command
    ids: [command]
    formats: [tar.gz]
    name_template: "capacity_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files:
      - LICENSE
      - { src: .build/policies/bundle.tar.gz, dst: policies.tar.gz }

# The registry refuses a release whose SHA256SUMS lists anything but the provider's zips and the manifest.
checksum:
  ids: [provider]
  name_template: "{{ .ProjectName }}_{{ .Version }}_SHA256SUMS"
  extra_files:
    - &manifest
      glob: terraform-registry-manifest.json
      name_template: "{{ .ProjectName }}_{{ .Version }}_manifest.json"

signs:
  - artifacts: checksum
    args: [--batch, --local-user, "{{ .Env.GPG_FINGERPRINT }}", --output, "${signature}", --detach-sign, "${artifact}"]

snapshot:
  version_template: "{{ .Env.VERSION }}"

# A draft, so that the registries see it only once the workflow has added the rest.
release:
  draft: true
  extra_files: [*manifest]

changelog:
  disable: true
