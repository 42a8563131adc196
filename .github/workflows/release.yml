# A tag such as v0.1.0 makes a draft release, with an archive for each platform.
name: release
on:
  push:
    tags: ["v[0-9]*"]
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    env:
      NAME: tfsift-${{ github.ref_name }}-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo install --locked --path . --root "$NAME" --no-track
      - name: Check the version, and run the demo
        run: |
          test "$("$NAME/bin/tfsift" --version)" = "tfsift ${GITHUB_REF_NAME#v}"
          "$NAME/bin/tfsift" --demo --format text
      - name: Pack it with its manual and completions
        run: |
          cp -R README.md LICENSE docs screenshots "$NAME"
          "$NAME/bin/tfsift" man >"$NAME/tfsift.1"
          mkdir "$NAME/completions"
          for shell in bash zsh fish powershell; do
            "$NAME/bin/tfsift" completions "$shell" >"$NAME/completions/tfsift.$shell"
          done
          tar -czf "$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: ${{ env.NAME }}.tar.gz
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum -- *.tar.gz >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes ./*.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
