name: Release
on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    environment: release
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false
      - uses: mamba-org/setup-micromamba@v2
      - run: make tools
      - name: Import the signing key
        run: gpg --batch --import <<<"$GPG_PRIVATE_KEY"
        env:
          GPG_PRIVATE_KEY: ${{ secrets.GPG_PRIVATE_KEY }}
      - name: Build, sign and publish
        run: |
          .ci/release
          gpg --batch --local-user "$GPG_FINGERPRINT" --detach-sign dist/capacity_*_checksums.txt
          gh release upload "$GITHUB_REF_NAME" dist/capacity_*_policies.tar.gz dist/capacity_*_checksums.txt*
          gh release edit "$GITHUB_REF_NAME" --draft=false
        env:
          GITHUB_TOKEN: ${{ github.token }}
          GPG_FINGERPRINT: ${{ vars.GPG_FINGERPRINT }}
