# Publishes this folder's chapters at each push to main. First, on GitHub, choose "GitHub Actions"
# under Settings > Pages > Source. This folder must be the top of the repository.
name: Site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v5
        with:
          node-version: "22"
      # The workbook as it was installed when `vehicle-workbook new` ran. It isn't on PyPI.
      - run: pip install .github/vehicle_rules_workbook-*.whl
      - run: vehicle-workbook site public --from .
      - uses: actions/upload-pages-artifact@v5
        with:
          path: public

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
