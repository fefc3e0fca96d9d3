name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  run:
    name: ${{ matrix.task }} on ${{ matrix.system }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
        task: [test, build]
    steps:
      # Some tests compare stored files byte for byte.
      - name: Keep line endings as they are
        run: git config --global core.autocrlf false

      - uses: actions/checkout@v5

      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      - name: Install the system packages
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          python -c "from explorer.gui.system_libraries import missing; print(*missing(window=True))" |
            xargs sudo apt-get install -y binutils desktop-file-utils poppler-utils xauth xdotool xvfb

      # With CI set, the tests that need the public data in ../shared would fail instead of skipping.
      - name: Run the tests
        if: matrix.task == 'test'
        run: |
          unset CI
          python start.py test

      - name: Build the folder that runs without Python
        if: matrix.task == 'build'
        run: python start.py bundle

      # An artifact loses permissions and links, so the folder is put into an archive first.
      - name: Try the folder, and pack it
        if: matrix.task == 'build'
        run: |
          mkdir packed
          case "$RUNNER_OS" in
            Linux)
              .venv/bin/python packaging/try_build.py dist/sgd-explorer/sgd-explorer
              tar -czf packed/sgd-explorer-linux.tar.gz -C dist sgd-explorer ;;
            macOS)
              .venv/bin/python packaging/try_build.py "dist/SGD Explorer.app/Contents/MacOS/sgd-explorer"
              ditto -c -k --keepParent "dist/SGD Explorer.app" packed/sgd-explorer-macos.zip ;;
            Windows)
              .venv/Scripts/python packaging/try_build.py dist/sgd-explorer/sgd-explorer.exe
              python -m zipfile -c packed/sgd-explorer-windows.zip dist/sgd-explorer ;;
          esac

      - uses: actions/upload-artifact@v4
        if: matrix.task == 'build'
        with:
          name: sgd-explorer-${{ runner.os }}
          path: packed/
          if-no-files-found: error
