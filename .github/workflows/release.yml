# A tag such as v0.1.0 makes a draft release, with an archive for each platform.
# action.yml and Cargo.toml's binstall table rely on the archives' names and layout.
name: release
on:
  push:
    tags: ["v[0-9]*"]
permissions:
  contents: read
env:
  # The compiler that ci.yml tests.
  RUSTUP_TOOLCHAIN: "1.95"
defaults:
  run:
    shell: bash
jobs:
  ci:
    uses: ./.github/workflows/ci.yml
  manifest:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - name: Check that Cargo.toml names this release, where cargo binstall will look for it
        run: |
          status=0
          for line in "version = \"${GITHUB_REF_NAME#v}\"" \
            "repository = \"$GITHUB_SERVER_URL/$GITHUB_REPOSITORY\""; do
            if ! grep -qxF "$line" Cargo.toml; then
              echo "::error file=Cargo.toml::[package] needs the line: $line"
              status=1
            fi
          done
          exit "$status"
  build:
    needs: [ci, manifest]
    strategy:
      matrix:
        # Each runner can run what it builds. Ubuntu's version sets the oldest glibc that works.
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-26-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      TARGET: ${{ matrix.target }}
      NAME: tfsift-${{ github.ref_name }}-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET" --no-self-update
      - name: Install the C compiler that mimalloc needs for musl
        if: endsWith(matrix.target, '-musl')
        run: |
          sudo apt-get update
          sudo apt-get install --yes musl-tools
          echo "CC_${TARGET//-/_}=musl-gcc" >>"$GITHUB_ENV"
      - run: cargo install --locked --path . --target "$TARGET" --root "$NAME" --no-track
      - name: Check the version, and run the demo
        run: |
          test "$("$NAME/bin/tfsift" --version)" = "tfsift ${GITHUB_REF_NAME#v}"
          "$NAME/bin/tfsift" --demo --format text
      - name: Check that it is static
        if: endsWith(matrix.target, '-musl')
        run: |
          headers=$(readelf --program-headers --dynamic "$NAME/bin/tfsift")
          if grep -E 'INTERP|NEEDED' <<<"$headers"; then
            echo "::error::The $TARGET build needs a loader or a shared library."
            exit 1
          fi
      - name: Pack it with its manual and completions
        env:
          # Or else macOS's tar stores extended attributes as extra files.
          COPYFILE_DISABLE: "1"
        run: |
          cp -R README.md LICENSE docs screenshots "$NAME"
          "$NAME/bin/tfsift" man >"$NAME/tfsift.1"
          mkdir "$NAME/completions"
          for shell in bash zsh fish powershell; do
            "$NAME/bin/tfsift" completions "$shell" >"$NAME/completions/tfsift.$shell"
          done
          tar -czf "$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: ${{ env.NAME }}.tar.gz
          if-no-files-found: error
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum -- *.tar.gz >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes ./*.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
