name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --component rustfmt,clippy
      - uses: actions/setup-dotnet@v4
        with:
          dotnet-version: 8.0.x
      - uses: taiki-e/install-action@v2
        with:
          tool: typos@1.47.0,cargo-deny@0.19.0
      - run: bash .ci/run

  sdk:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, ubuntu-24.04-arm]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      # In place of the server's instruction set, which players may lack.
      RUSTFLAGS: -D warnings
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal
      - run: cargo build --release --locked --package throng-c
      - run: cargo test --locked --package throng-pack --package throng-movement
      - uses: actions/upload-artifact@v4
        with:
          name: throng-c-${{ matrix.os }}
          path: target/release/*throng_c.*
