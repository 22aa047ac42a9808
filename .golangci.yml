version: "2"
linters:
  default: standard
  enable: [errorlint, misspell, nolintlint, unconvert, wastedassign]
  exclusions:
    presets: [std-error-handling]
  settings:
    errcheck:
      # A buffer reports its first error when it is flushed, and a hash has none.
      exclude-functions: [(*bufio.Writer).Write, (*github.com/zeebo/blake3.Hasher).Write]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
