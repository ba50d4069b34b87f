name: git ctx check
description: Sums up a pull request in the job's summary, with what it breaks and what it may have left out.
branding:
  icon: git-pull-request
  color: yellow

inputs:
  since:
    description: The revision that the branch grew from. By default, the pull request's base or the commit before a push.
    default: ""
  top:
    description: List this many likely omissions, however unsure. By default, only the warnings.
    default: ""
  sensitivity:
    description: How readily to warn, as low, normal or high.
    default: normal
  annotations:
    description: With true, the warnings also annotate the pull request.
    default: "true"
  strict:
    description: With true, a warning fails the job.
    default: "false"
  working-directory:
    description: The folder of the checkout.
    default: .

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false # the job's later steps keep their own Python

    # Values reach the scripts only as variables. Spliced in, a branch's name could run as code.
    - name: Install git ctx
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/git-ctx"
        "$RUNNER_TEMP/git-ctx/bin/pip" install --quiet "$GITHUB_ACTION_PATH"

    - name: Check the change
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SINCE: ${{ inputs.since }}
        BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
        TOP: ${{ inputs.top }}
        SENSITIVITY: ${{ inputs.sensitivity }}
        ANNOTATIONS: ${{ inputs.annotations }}
        STRICT: ${{ inputs.strict }}
      run: |
        PATH="$RUNNER_TEMP/git-ctx/bin:$PATH"

        not_checked() {
          printf '## git ctx\n\nNothing was checked. %s\n' "$1" >> "$GITHUB_STEP_SUMMARY"
          echo "::error title=git ctx checked nothing::$1"
          exit 2
        }

        # A pull request's default checkout is a merge into the base, which may have moved on since the event.
        since=$SINCE
        if [ -z "$since" ] && [ -n "${GITHUB_BASE_REF:-}" ]; then
          since=$(git rev-parse --verify --quiet "refs/remotes/origin/$GITHUB_BASE_REF") || true
        fi
        since=${since:-${BASE:-}}
        if [[ $since =~ ^0*$ ]]; then # the first push of a branch has no commit before it
          not_checked 'This event names no base. Give one in the input `since`.'
        fi

        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          if ! git merge-base --end-of-options "$since" HEAD > /dev/null 2>&1; then
            not_checked 'The checkout is shallow and lacks the base. Give actions/checkout `fetch-depth: 0`.'
          fi
          echo '::notice title=git ctx::The checkout is shallow. With `fetch-depth: 0`, history finds more.'
        fi

        check=(git ctx check "--since=$since" "--sensitivity=${SENSITIVITY:-normal}")
        summary=("${check[@]}" --format markdown)
        if [ -n "${TOP:-}" ]; then summary+=("--top=$TOP"); fi
        if [ "${STRICT:-}" = true ]; then summary+=(--strict); fi

        status=0
        "${summary[@]}" >> "$GITHUB_STEP_SUMMARY" || status=$?
        if [ "$status" -gt 1 ]; then
          not_checked 'The log of this step says why.'
        fi
        if [ "${ANNOTATIONS:-}" = true ]; then
          "${check[@]}" --format github
        fi
        exit "$status"
