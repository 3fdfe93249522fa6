name: Release

# A tag makes a draft release, which a person publishes. By hand, it only builds and tests.
on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  native:
    name: Build and test (${{ matrix.os }})
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    env:
      MACOSX_DEPLOYMENT_TARGET: '13.3'
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      # On arm64, Ubuntu has Chromium only as a snap, which cannot open the tests' files. ci.yml runs those tests.
      - run: ./test.sh tests/e2e --ignore tests/e2e/reports/test_measure_page.py
      - run: scripts/package.sh
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ matrix.os }}
          path: build/packages/repo-context-hooks*
          if-no-files-found: error

  for-windows:
    name: Build for Windows, and test under wine
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/cross.sh windows-x86_64
      - uses: actions/upload-artifact@v4
        with:
          name: packages-windows
          path: build/cross/windows-x86_64/packages/repo-context-hooks*
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        with:
          name: windows-unit-tests
          path: build/cross/windows-x86_64/unit_tests.exe
          if-no-files-found: error

  on-windows:
    name: Test on Windows
    needs: for-windows
    runs-on: windows-2025
    timeout-minutes: 30
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          pattern: '*windows*'
          path: build
          merge-multiple: true
      - run: build/unit_tests.exe
      - name: The zip, with Git for Windows
        run: |
          folder="$RUNNER_TEMP/Zoë's tools"
          mkdir -p "$folder/home" && unzip -q build/*.zip -d "$folder"
          export USERPROFILE="$folder/home"
          program="$folder/repo-context-hooks/bin/repo-context-hooks.exe"
          "$program" install --platform claude --platform codex --platform opencode
          "$program" verify
          git init "$folder/project" && cd "$folder/project"
          "$program" init
          "$program" note "The tests need the database up"
          git add --all && git -c user.name=CI -c user.email=ci@example.invalid commit --message Start
          "$program" brief | grep "database up"
          "$program" doctor
          "$program" uninstall
      - name: The npm packages
        run: |
          npm install --global --offline ./build/*.tgz
          export USERPROFILE="$RUNNER_TEMP/npm-home" && mkdir "$USERPROFILE"
          repo-context-hooks install --platform claude
          repo-context-hooks verify
          repo-context-hooks uninstall

  draft:
    name: Draft the release
    if: github.ref_type == 'tag'
    needs: [native, on-windows]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          pattern: packages-*
          path: build/downloaded
      - name: Gather the packages, with checksums and the Homebrew formula
        run: |
          mkdir build/files && find build/downloaded -type f -exec cp {} build/files/ \;
          home=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY
          scripts/release.sh build/files "$home/releases/download/$GITHUB_REF_NAME" "$home"
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes build/files/*
        env:
          GH_TOKEN: ${{ github.token }}
