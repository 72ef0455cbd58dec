# GitHub Actions: save this as .github/workflows/check-course.yml in the course's repository.
name: Check the course
on: [push, pull_request]
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/skillglue@REF
        with:
          sources: course.csv
          arguments: --html=report.html
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: report
          path: report.html
