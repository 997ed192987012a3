name: Toolchain
description: The oldest Rust that the project supports, and by default the oldest Node, pinned so that a release can be built again.

inputs:
  node:
    description: Node's version
    default: 20.20.2

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v5
      with:
        node-version: ${{ inputs.node }}
        package-manager-cache: false
    - shell: bash
      run: |
        rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt --target wasm32-unknown-unknown
        rustup default 1.95.0
