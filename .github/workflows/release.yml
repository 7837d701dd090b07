# A tag such as v1.2.3 makes a draft release, which a person then publishes. Started by hand on a branch, this only
# builds the files.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: release-${{ github.ref }}

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  version:
    name: Check the version
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: The files agree on the version, and the tag names it
        env:
          TAG: ${{ github.ref_type == 'tag' && github.ref_name || '' }}
        run: node scripts/release.mjs check ${TAG:+"$TAG"}

  test:
    name: Test
    needs: version
    uses: ./.github/workflows/ci.yml

  # This job restores no cache, so nothing that another run wrote gets into a release.
  build:
    name: Build (${{ matrix.system }})
    needs: version
    strategy:
      fail-fast: false
      matrix:
        include:
          # A package needs the library versions of the system that built it, so this is the oldest that is supported.
          - { system: linux, runner: ubuntu-24.04, container: "rust:1.95-bookworm" }
          - { system: macos, runner: macos-15 }
          - { system: windows, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 90
    steps:
      - name: Keep line endings as they are committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          package-manager-cache: false
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: npm run package
      - run: node scripts/release.mjs collect
      - uses: actions/upload-artifact@v5
        with:
          name: release-${{ matrix.system }}
          path: target/release/files
          if-no-files-found: error

  # The only job that may write. It runs none of the repository's code.
  draft:
    name: Draft the release
    if: github.ref_type == 'tag'
    needs: [test, build]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: release-*
          merge-multiple: true
          path: files
      - name: Write the checksums
        working-directory: files
        run: |
          sha256sum -- * > ../SHA256SUMS
          mv ../SHA256SUMS .
      - name: Create the draft, or replace its files
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          TAG: ${{ github.ref_name }}
        run: |
          case $(gh release view "$TAG" --json isDraft --jq .isDraft || true) in
            true) gh release upload "$TAG" files/* --clobber ;;
            false) echo "::error::$TAG is published already. Release a new version instead."; exit 1 ;;
            *)
              if [[ $TAG == *-* ]]; then prerelease=true; else prerelease=false; fi
              gh release create "$TAG" files/* --draft --verify-tag --generate-notes \
                --title "Orchai ${TAG#v}" --prerelease="$prerelease"
              ;;
          esac
