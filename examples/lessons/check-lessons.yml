# GitHub Actions: save this as .github/workflows/check-lessons.yml in the lessons' repository.
name: Check the lessons
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/skillglue@REF
        with:
          lint: true
