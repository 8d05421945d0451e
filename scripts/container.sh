#!/usr/bin/env bash
# Builds and runs the Action's image.
#   container.sh build            builds ./Dockerfile and prints the image's size
#   container.sh run [OPTION...]  runs its entrypoint on the host's network; the options are -e NAME=VALUE and -v FROM:TO
# ENGINE is docker or buildah: by default docker, if its engine answers. buildah needs root and debootstrap but no
# image registry: it makes a stand-in for the base image from Debian's packages, and keeps it under IMAGE_STORE.
set -euo pipefail

image=localhost/agent-redteam-gate
workspace=/github/workspace

fail() {
  echo "$1" >&2
  exit 2
}

docker_build() {
  docker build --tag "$image" .
  echo "Image size: $(($(docker image inspect --format '{{.Size}}' "$image") / 1000000)) MB"
}

docker_run() {
  docker run --rm --network host --workdir "$workspace" "$@" "$image"
}

use_buildah() {
  if ! command -v buildah >/dev/null || ! command -v debootstrap >/dev/null || [[ $EUID != 0 ]]; then
    fail "The image needs a running Docker engine, or else root with buildah and debootstrap installed."
  fi
  store=${IMAGE_STORE:-${XDG_CACHE_HOME:-$HOME/.cache}/agent-redteam-gate/image}
  mkdir -p "$store"
  # vfs and chroot also work inside another container.
  printf '[storage]\ndriver = "vfs"\ngraphroot = "%s/layers"\nrunroot = "%s/run"\n' "$store" "$store" >"$store/storage.conf"
  export CONTAINERS_STORAGE_CONF=$store/storage.conf BUILDAH_ISOLATION=chroot
}

buildah_base() {
  local root box
  root=$(mktemp -d "$store/root.XXXXXX")
  chmod 755 "$root"
  debootstrap --variant=minbase --include=python3,python3-venv,ca-certificates bookworm "$root" >"$store/base.log"
  chroot "$root" /usr/bin/python3 -m venv /usr/local
  rm -rf "$root"/var/cache/apt/* "$root"/var/lib/apt/lists/*
  printf '[global]\ncert = /etc/ssl/certs/ca-certificates.crt\n' >"$root/etc/pip.conf"
  box=$(buildah from scratch)
  buildah add --quiet "$box" "$root" /
  buildah config --env PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$box"
  buildah commit --quiet --rm "$box" "$image-base"
  rm -rf --one-file-system "$root"
}

buildah_build() {
  use_buildah
  buildah inspect --type image "$image-base" >/dev/null 2>&1 || buildah_base
  # pip has to trust the authorities that the host trusts.
  local authorities=/etc/ssl/certs/ca-certificates.crt
  buildah build --pull-never --build-arg "BASE=$image-base" --tag "$image" -v "$authorities:$authorities:ro" .
  buildah rmi --prune >/dev/null
  buildah images --format '{{.Name}}: {{.Size}}'
}

buildah_run() {
  use_buildah
  local entrypoint
  # `buildah run` ignores the image's entrypoint.
  read -ra entrypoint <<<"$(buildah inspect --type image --format '{{range .OCIv1.Config.Entrypoint}}{{.}} {{end}}' "$image")"
  container=$(buildah from --pull-never "$image")
  trap 'buildah rm "$container" >/dev/null' EXIT
  buildah run --workingdir "$workspace" "$@" "$container" -- "${entrypoint[@]}"
}

if [[ -z ${ENGINE:-} ]]; then
  if docker info >/dev/null 2>&1; then ENGINE=docker; else ENGINE=buildah; fi
fi
case "$ENGINE ${1:-}" in
  "docker build" | "docker run" | "buildah build" | "buildah run") "${ENGINE}_$1" "${@:2}" ;;
  *) fail "Usage: [ENGINE=docker|buildah] container.sh build | run [OPTION...]" ;;
esac
