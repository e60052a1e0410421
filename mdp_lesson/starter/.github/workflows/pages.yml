# Publishes this course on every push. README.md says how to set it up.
name: Pages

on:
  push:
    branches: [main, master]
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
          node-version: 22
      # mdp-lesson is not on PyPI, where anyone could take its name: never install it by name.
      - name: Install mdp-lesson
        env:
          SOURCE: ${{ vars.MDP_LESSON }}
        run: |
          if [[ "$SOURCE" == *://* ]]; then
            python -m pip install "$SOURCE"
          elif [[ -z "$SOURCE" ]] && compgen -G "mdp_lesson-*.whl"; then
            python -m pip install ./mdp_lesson-*.whl
          else
            echo "::error::Commit the mdp-lesson wheel, or set the variable MDP_LESSON to its URL."
            exit 1
          fi
      - name: Build
        run: mdp-lesson build . --out site --strict
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
