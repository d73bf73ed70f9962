# Publishes the book, the slides and the lab. Under Settings ▸ Pages, set the source to "GitHub Actions" first.
# To publish a course of your own, set the repository variable COURSE to the path of its file.
name: Pages

on:
  push:
    branches: [main]
  schedule:
    - cron: "17 0 * * *"  # each day, in UTC, so that parts and solutions open on their dates
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/cache@v4
        with:
          path: build/site
          # A change to the library outdates every frame, so then the cache starts empty.
          key: site-${{ hashFiles('lecturelib/**/*.py') }}-${{ github.sha }}
          restore-keys: site-${{ hashFiles('lecturelib/**/*.py') }}-
      - run: python run.py site --repository "$GITHUB_REPOSITORY" --course "$COURSE"
        env:
          COURSE: ${{ vars.COURSE || 'notebooks/course.toml' }}
      - name: Keep the published site if the lab could not be built
        run: test -f site/lab/index.html
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site

  publish:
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
        uses: actions/deploy-pages@v4
