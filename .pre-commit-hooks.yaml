# Both check the whole repository, since a change to a tool or a manifest can break any trail.
- id: trailblaze-check
  name: trailblaze-lsp check
  entry: trailblaze-lsp check
  language: python
  files: \.(yaml|ts|js|kt)$
  pass_filenames: false
- id: trailblaze-fix
  name: trailblaze-lsp check --fix
  entry: trailblaze-lsp check --fix
  language: python
  files: \.(yaml|ts|js|kt)$
  pass_filenames: false
