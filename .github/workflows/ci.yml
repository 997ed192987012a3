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
