name: Desktop app

on:
  workflow_dispatch:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-latest
            app: dist/linux-unpacked/rigbook
          - os: macos-latest
            app: dist/mac-arm64/Rigbook.app/Contents/MacOS/Rigbook
          - os: windows-latest
            app: dist/win-unpacked/Rigbook.exe
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci --ignore-scripts
      - run: npm run package
      - name: Measure the demo with the packaged Node, and open the window
        env:
          APP: ${{ matrix.app }}
        run: |
          if [ "$RUNNER_OS" = Linux ]; then
            xvfb-run --auto-servernum node scripts/try-package.ts "$APP"
          else
            node scripts/try-package.ts "$APP"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: rigbook-${{ matrix.os }}
          if-no-files-found: error
          path: |
            dist/rigbook-*
            dist/window.png
