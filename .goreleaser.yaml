# Run through packaging/release, which checks the tools and sets the variables. See docs/releasing.md.
version: 2
project_name: goshawk

before:
  hooks:
    - packaging/prepare

env:
  - CGO_ENABLED=1
  - CGO_CFLAGS=-O2
  # Exported indexes match across platforms by the version that Go stamps.
  - GOFLAGS=-trimpath -buildvcs=true

builds:
  - &build
    id: linux_amd64
    targets: [linux_amd64]
    skip: '{{ not (contains .Env.TARGETS "linux_amd64") }}'
    env: ["CC={{ .Env.ZIG }} cc -target x86_64-linux-musl"]
    main: ./cmd/goshawk
    tags: [netgo, osusergo]
    ldflags: [-s -w -linkmode=external -extldflags=-static]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *build
    id: linux_arm64
    targets: [linux_arm64]
    skip: '{{ not (contains .Env.TARGETS "linux_arm64") }}'
    env: ["CC={{ .Env.ZIG }} cc -target aarch64-linux-musl"]
  - &darwin
    <<: *build
    id: darwin_amd64
    targets: [darwin_amd64]
    skip: '{{ not (contains .Env.TARGETS "darwin_amd64") }}'
    env: ["CC={{ .Env.ZIG }} cc -target x86_64-macos.12.0"]
    tags: []
    ldflags: ["-s -w -extldflags '-Lbuild/darwin -Fbuild/darwin'"]
  - <<: *darwin
    id: darwin_arm64
    targets: [darwin_arm64]
    skip: '{{ not (contains .Env.TARGETS "darwin_arm64") }}'
    env: ["CC={{ .Env.ZIG }} cc -target aarch64-macos.12.0"]
  - &windows
    <<: *build
    id: windows_amd64
    targets: [windows_amd64]
    skip: '{{ not (contains .Env.TARGETS "windows_amd64") }}'
    env: ["CC={{ .Env.ZIG }} cc -target x86_64-windows-gnu"]
    tags: []
    ldflags: [-s -w]
  - <<: *windows
    id: windows_arm64
    targets: [windows_arm64]
    skip: '{{ not (contains .Env.TARGETS "windows_arm64") }}'
    env: ["CC={{ .Env.ZIG }} cc -target aarch64-windows-gnu"]

archives:
  - format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - docs/*
      - { src: build/THIRD_PARTY_NOTICES, strip_parent: true }

nfpms:
  - formats: [deb, rpm]
    description: &description Finds code for coding agents, as exact file and line ranges
    maintainer: "{{ .Env.MAINTAINER }}"
    license: MIT
    section: devel
    recommends: [git]
    contents:
      - { src: LICENSE, dst: /usr/share/doc/goshawk/copyright }
      - { src: build/THIRD_PARTY_NOTICES, dst: /usr/share/doc/goshawk/THIRD_PARTY_NOTICES }

sboms:
  - artifacts: archive
    env: [SYFT_CHECK_FOR_APP_UPDATE=false]

checksum:
  name_template: checksums.txt

# With a key and no public log, so that signing and checking both work behind an air gap.
signs:
  - cmd: cosign
    artifacts: checksum
    signature: ${artifact}.sigstore.json
    args: [sign-blob, --yes, "--key={{ .Env.COSIGN_KEY }}", --use-signing-config=false, --tlog-upload=false, "--bundle=${signature}", "${artifact}"]

# The manifests are only written. Whoever hosts the archives copies them to a tap, a bucket and winget's repository.
homebrew_casks:
  - description: *description
    homepage: &home "{{ .Env.RELEASE_URL }}"
    url:
      template: &download "{{ .Env.RELEASE_URL }}/{{ .ArtifactName }}"
    repository: &nowhere { owner: unpublished, name: goshawk }
    skip_upload: true

scoops:
  - description: *description
    homepage: *home
    license: MIT
    url_template: *download
    repository: *nowhere
    skip_upload: true

winget:
  - publisher: Goshawk
    short_description: *description
    license: MIT
    url_template: *download
    repository: *nowhere
    skip_upload: true

snapshot:
  version_template: "{{ incpatch .Version }}-snapshot.g{{ .ShortCommit }}"

changelog:
  disable: true

release:
  disable: true
