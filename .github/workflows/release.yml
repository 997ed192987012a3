# Pushing the tag v1.2.3 publishes that version. docs/internals/releasing.md has the settings that this needs.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/toolchain
      - name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node --print "require('./package.json').version")"
      # What is published is the build that passed, in the clone where the checks ran.
      - run: .ci/run
        env:
          AFORESAID_CACHE: ${{ runner.temp }}/cache
      - name: Pack
        working-directory: ${{ runner.temp }}/cache/ci/clone
        run: |
          node tools/release.mjs
          npm pack --ignore-scripts --pack-destination dist/release
          cd dist/release && sha256sum aforesaid-* > SHA256SUMS
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: ${{ runner.temp }}/cache/ci/clone/dist/release
          compression-level: 0
          if-no-files-found: error
      - uses: actions/upload-pages-artifact@v4
        with:
          path: ${{ runner.temp }}/cache/ci/clone/dist/www

  zips:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: release
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}

  page:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4

  package:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      id-token: write
    environment: npm
    steps:
      # Trusted publishing, which needs no stored token, needs a newer npm than Node 20's.
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: actions/download-artifact@v5
        with:
          name: release
      - run: npm publish ./aforesaid-*.tgz --access public
