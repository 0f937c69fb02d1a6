# Set the repository variable CAMBRIAN_DEB to the address of a cambrian .deb package.
name: cambrian
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Install cambrian
        env:
          CAMBRIAN_DEB: ${{ vars.CAMBRIAN_DEB }}
        run: |
          curl --fail --location --output "$RUNNER_TEMP/cambrian.deb" "${CAMBRIAN_DEB:?set this repository variable}"
          sudo dpkg --install "$RUNNER_TEMP/cambrian.deb"
      - run: cambrian test --deny-warnings --runs 10000
      - run: cambrian mutate
