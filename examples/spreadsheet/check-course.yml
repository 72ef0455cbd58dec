# GitHub Actions: save this as .github/workflows/check-course.yml in the course's repository.
name: Check the course
on: [push, pull_request]
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install tools/skillglue-*.whl
      - run: skillglue check course.csv --html report.html
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: report
          path: report.html
