# A change to one lesson, or its removal, can open a gap in another, so each hook reads the whole course.
- id: skillglue-check
  name: skillglue check
  description: Fail on a requirement that nothing before it covers.
  entry: skillglue check
  language: python
  pass_filenames: false
  always_run: true
- id: skillglue-lint
  name: skillglue lint
  description: Fail on errors in taxonomies, mappings and tags.
  entry: skillglue lint
  language: python
  pass_filenames: false
  always_run: true
