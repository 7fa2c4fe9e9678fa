name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
      - run: npm run lint
      - run: npm run unused
      - run: npm run format:check
      - run: npm run typecheck

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
      - run: npm test
      - if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: test-results-${{ matrix.os }}
          path: test-results
          if-no-files-found: ignore

  package:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up

      # This tests the archive. An installer changes the machine, so only here is it run and its app tested.
      - run: npm run package

      - name: Install the Debian package
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y ./release/*.deb
          stepback --version
          # As users have it: the package's sandbox must work without this exception.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=1
          echo "STEPBACK_TEST_INSTALLED=/opt/Stepback/stepback-desktop" >> "$GITHUB_ENV"
      - name: Install from the disk image
        if: runner.os == 'macOS'
        run: |
          hdiutil attach -nobrowse -mountpoint "$RUNNER_TEMP/image" release/*.dmg
          ditto "$RUNNER_TEMP/image/Stepback.app" /Applications/Stepback.app
          codesign --verify --deep --strict /Applications/Stepback.app
          echo "STEPBACK_TEST_INSTALLED=/Applications/Stepback.app/Contents/MacOS/Stepback" >> "$GITHUB_ENV"
      - name: Run the installer
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Start-Process -Wait -FilePath (Get-Item release/stepback-*.exe).FullName -ArgumentList '/S'
          "STEPBACK_TEST_INSTALLED=$env:LOCALAPPDATA\Programs\stepback\Stepback.exe" >> $env:GITHUB_ENV
      - run: npm run test:packaged

      - uses: actions/upload-artifact@v6
        with:
          name: stepback-${{ runner.os }}-${{ runner.arch }}
          path: |
            release/stepback-*
            !release/*.blockmap
          if-no-files-found: error
          compression-level: 0
      - if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: package-results-${{ matrix.os }}
          path: test-results
          if-no-files-found: ignore

  install:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
          # It installs from a clone of this checkout.
          fetch-depth: 0
      - uses: ./.github/actions/set-up
      - run: npm run test:install
