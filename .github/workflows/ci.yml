name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/toolchain
      # The model, wasm-bindgen and cargo's work.
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/aforesaid
            ~/.cargo/registry
          key: ci-${{ hashFiles('Cargo.lock', 'tools/model.mjs', '.github/actions/toolchain/action.yml') }}
          restore-keys: ci-
      - run: .ci/run

  # The job above has Node 20, with better-sqlite3. These have a current Node, with its own SQLite.
  node:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/toolchain
        with:
          node: 26
      - uses: actions/cache@v4
        with:
          path: |
            ${{ runner.temp }}/cache
            ~/.cargo/registry
            target
          key: node-${{ matrix.os }}-${{ hashFiles('Cargo.lock', 'tools/model.mjs', '.github/actions/toolchain/action.yml') }}
          restore-keys: node-${{ matrix.os }}-
      - run: node tools/test.mjs --node
        shell: bash
        env:
          AFORESAID_CACHE: ${{ runner.temp }}/cache
          # With this set, a missing Syncthing would be a failure. The job above has it.
          CI: ""
