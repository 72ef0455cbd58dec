name: skillglue
description: Check that each lesson's requirements are covered, and annotate the lines where they are not.
inputs:
  sources:
    description: Files or folders, one to a line. By default, those in skillglue.toml.
    default: ""
  arguments:
    description: Further arguments of `skillglue check`, one to a line, such as --html=report.html.
    default: ""
  lint:
    description: Also run `skillglue lint`, and fail on its errors.
    default: "false"
  sarif:
    description: Also write the check's SARIF log to this file.
    default: ""
  working-directory:
    description: The folder to run in.
    default: "."
  python-version:
    description: The Python that runs skillglue. The job's own is left as it is.
    default: "3.12"
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false
    - name: Install skillglue
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/skillglue"
        "$RUNNER_TEMP/skillglue/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    # Inputs arrive as variables, so that nothing in them is ever run.
    - name: Check the course
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SOURCES: ${{ inputs.sources }}
        ARGUMENTS: ${{ inputs.arguments }}
        LINT: ${{ inputs.lint }}
        SARIF: ${{ inputs.sarif }}
      run: |
        skillglue="$RUNNER_TEMP/skillglue/bin/skillglue"
        shared=(--format=github --)
        check=(check)
        while read -r line; do [[ -z $line ]] || shared+=("$line"); done <<<"$SOURCES"
        while read -r line; do [[ -z $line ]] || check+=("$line"); done <<<"$ARGUMENTS"
        [[ -z $SARIF ]] || check+=("--sarif=$SARIF")
        status=0
        "$skillglue" "${check[@]}" "${shared[@]}" || status=$?
        if [[ $LINT == true ]]; then "$skillglue" lint "${shared[@]}" || status=$?; fi
        exit "$status"
