name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    # Debian packages chromium; Ubuntu has only a snap.
    container: python:3.14-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - name: Let git read a checkout that another user owns
        run: git config --global --add safe.directory '*'
      - name: Install Quarto
        env:
          RELEASES: https://github.com/quarto-dev/quarto-cli/releases/download
          VERSION: 1.9.38
        run: |
          curl -fsSLo /tmp/quarto.deb \
            "$RELEASES/v$VERSION/quarto-$VERSION-linux-amd64.deb"
          apt-get install -y /tmp/quarto.deb
      - run: .ci/run

  newest:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.15"
      - run: make test ARGS=tests
