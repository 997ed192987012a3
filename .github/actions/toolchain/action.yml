name: Toolchain
description: The oldest Rust and Node that the project supports.

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v5
      with:
        node-version: 20
        package-manager-cache: false
    - shell: bash
      run: |
        rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt --target wasm32-unknown-unknown
        rustup default 1.95
