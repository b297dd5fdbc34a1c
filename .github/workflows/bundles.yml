name: Bundles

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest, macos-15-intel]
        model: [false, true]
        exclude:
          - { os: macos-15-intel, model: true } # its packages have no wheels there
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      NAME: shapedesk-${{ matrix.os }}${{ matrix.model && '-with-model' || '' }}
      SCREEN: ${{ startsWith(matrix.os, 'ubuntu') && 'xvfb-run' || '' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y xvfb libegl1 libgl1 libdbus-1-3 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 \
            libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 libxcb-shape0 libxcb-xkb1
      - run: python -m pip install --constraint packaging/constraints.txt --editable ".[bundle${{ matrix.model && ',model' || '' }}]"
      - if: matrix.model
        run: python -m shapedesk model install
      - name: Build the bundle, and open its window
        run: $SCREEN python packaging/bundle.py ${{ matrix.model && '--model' || '' }}
      # An artifact would lose the files' permissions, and an archive keeps them.
      - run: tar -czf "$NAME.tar.gz" -C dist .
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.NAME }}
          path: ${{ env.NAME }}.tar.gz
