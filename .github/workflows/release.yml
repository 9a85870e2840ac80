name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    # Debian 12's glibc, so that the binary also runs there and in the runner's image.
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: cargo build --release --locked -p cli
      - name: Check the version and the bundled suites
        run: |
          test "$(target/release/trapline --version)" = "trapline ${GITHUB_REF_NAME#v}"
          target/release/trapline validate
          target/release/trapline validate builtin:workplace
      - name: Pack
        run: |
          mkdir dist
          tar -czf dist/trapline-x86_64-linux.tar.gz LICENSE-APACHE LICENSE-MIT -C target/release trapline
          cd dist
          sha256sum trapline-x86_64-linux.tar.gz >SHA256SUMS
      - uses: actions/upload-artifact@v7
        with:
          name: dist
          path: dist
          if-no-files-found: error

  # Apart from the build, so that no dependency's build script runs beside a token that can write.
  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: dist
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
