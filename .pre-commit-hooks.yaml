- id: git-ctx
  name: git ctx check
  description: Warns of what the staged change has broken, or is likely to have left out.
  entry: git-ctx check --hook
  language: python
  pass_filenames: false
  always_run: true
  verbose: true # a warning does not fail the hook, and would otherwise be hidden
  stages: [pre-commit]
