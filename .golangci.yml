version: "2"

run:
  build-tags: [real]
  allow-parallel-runners: true

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gosec
    - misspell
    - nolintlint
    - rowserrcheck
    - unconvert
  settings:
    gosec:
      excludes:
        # Running the user's programs on the user's files is what wegate is
        # for. Paths from chat are confined by internal/util/safefs instead.
        - G204 # subprocess with a variable
        - G304 # file path from a variable
        - G702 # the same two, found by taint analysis
        - G703
      config:
        # Notes in a project get ordinary modes; the home's files are 0600.
        G301: "0755"
        G302: "0755"
        G306: "0755"
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]
