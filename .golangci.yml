version: "2"
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocritic, gosec, misspell, nilnil, nolintlint, revive, sqlclosecheck, unconvert, unparam]
  settings:
    nilnil:
      # A nil interface is null, which is a value like any other.
      checked-types: [chan, func, map, ptr]
    depguard:
      # Imports point down the table of packages in docs/architecture.md.
      rules:
        vocabulary:
          files: ["**/flow/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd]
        rules:
          files: ["**/internal/process/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/assent-bpm/assent/flow
            - github.com/assent-bpm/assent/internal/calendar
            - github.com/assent-bpm/assent/internal/expr
            - github.com/assent-bpm/assent/internal/form$
            - github.com/assent-bpm/assent/internal/ids
            - github.com/assent-bpm/assent/internal/model
            - github.com/assent-bpm/assent/internal/process
            - github.com/assent-bpm/assent/internal/value
            - github.com/cockroachdb/apd/v3
          deny:
            - {pkg: database/sql, desc: the aggregate has no database}
            - {pkg: net/http, desc: the aggregate has no network}
            - {pkg: os, desc: the aggregate has no files}
        leaves:
          files: ["**/internal/{calendar,expr,form,ids,value}/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/assent-bpm/assent/internal/model, desc: imports point down}
        model:
          files: ["**/internal/{calendar,expr,form,ids,value,model}/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/assent-bpm/assent/internal/format, desc: a model knows no file format}
        formats:
          files: ["**/internal/{calendar,expr,form,ids,value,model,format,review}/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/assent-bpm/assent/internal/process, desc: imports point down}
            - {pkg: github.com/assent-bpm/assent/internal/store, desc: imports point down}
        store:
          files: ["**/internal/{calendar,expr,form,ids,value,model,format,store}/**", "**/db/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/assent-bpm/assent/internal/engine, desc: imports point down}
            - {pkg: github.com/assent-bpm/assent/internal/jobs, desc: imports point down}
        machinery:
          files: ["**/internal/{calendar,expr,form,ids,value,model,format,store,engine,jobs,delivery,directory}/**", "**/db/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/assent-bpm/assent$, desc: imports point down}
            - {pkg: github.com/assent-bpm/assent/server, desc: imports point down}
        faces:
          files: ["**/server/**", "**/internal/scenario/**", "**/cmd/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/assent-bpm/assent/internal/engine$, desc: go through the public API}
            - {pkg: github.com/assent-bpm/assent/internal/process, desc: go through the public API}
            - {pkg: github.com/assent-bpm/assent/internal/store, desc: go through the public API}
  exclusions:
    rules:
      # Tests open files and start programs whose paths they made themselves.
      - {path: _test\.go, linters: [gosec]}
      # enginetest.Refused has checked the refusal that it returns.
      - {path: _test\.go, linters: [errcheck], source: 'Refused\('}
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/assent-bpm/assent]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
