# This workflow passes actionlint, and has never run on GitHub.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: 0

jobs:
  linux:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      # The reference suites' files are not ours to pass on.
      - run: .ci/run --no-reference
      - run: .ci/platforms wayland

  windows:
    runs-on: windows-2025
    env:
      GALLIUM_DRIVER: llvmpipe
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      - run: cargo test --locked --features full,audio --no-run
      # The runner has only OpenGL 1.1. Windows prefers an opengl32.dll that lies beside the program.
      - uses: msys2/setup-msys2@v2
        id: msys2
        with:
          msystem: UCRT64
          install: mingw-w64-ucrt-x86_64-mesa
      - name: Put Mesa beside the programs
        env:
          MSYS2: ${{ steps.msys2.outputs.msys2-location }}
        run: |
          "target/debug", "target/debug/deps" | ForEach-Object { Copy-Item "$env:MSYS2/ucrt64/bin/*.dll" $_ }
      # Doctests are built in a temporary folder, away from Mesa.
      - run: cargo test --locked --features full,audio --tests

  macos:
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      - run: cargo clippy --locked --workspace --all-targets --all-features -- -D warnings
      - run: cargo test --locked --features full,audio

  site:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      - run: .ci/platforms browser
        env:
          CHROMIUM: /usr/bin/google-chrome
      - run: cargo run --locked --package marshlight-site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: target/site
