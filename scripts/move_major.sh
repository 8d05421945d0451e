#!/usr/bin/env bash
# Points the major tag (v1) at a commit whose action.yml pulls the published image, so that no job has to build it.
#   move_major.sh check TAG         fails unless TAG is the checkout and the package's version
#   move_major.sh move TAG IMAGE    IMAGE is NAME@sha256:DIGEST. Pushes to origin
# That commit is a child of the release and on no branch, so main keeps building from its Dockerfile.
set -euo pipefail

fail() {
  echo "$1" >&2
  exit 2
}

action=${1:-} tag=${2:-} image=${3:-}
[[ $action == check || $action == move ]] || fail "Usage: move_major.sh check TAG | move TAG IMAGE"
[[ $tag =~ ^(v[0-9]+)\.[0-9]+\.[0-9]+$ ]] || fail "'$tag' is not a release's tag, such as v1.2.3."
major=${BASH_REMATCH[1]}
grep -qxF "VERSION = \"${tag#v}\"" gate/version.py || fail "gate/version.py does not say ${tag#v}."
[[ $(git rev-parse "$tag^{commit}") == $(git rev-parse HEAD) ]] || fail "The checkout is not $tag."
[[ $action == move ]] || exit 0

[[ $image =~ ^[a-z0-9._:/-]+@sha256:[0-9a-f]{64}$ ]] || fail "'$image' is not an image with its digest."
newest=$(git ls-remote --tags --refs origin "$major.*" | sed 's#.*/##' | grep -E '^v[0-9]+\.[0-9]+\.[0-9]+$' | sort -V | tail -n 1)
if [[ $newest != "$tag" ]]; then
  echo "$major stays where it is, since $newest is newer than $tag."
  exit 0
fi

grep -qxF '  image: Dockerfile' action.yml || fail "action.yml does not build from the Dockerfile."
git checkout --quiet --detach
pinned=$(sed "s#^  image: Dockerfile\$#  image: docker://$image#" action.yml)
printf '%s\n' "$pinned" >action.yml
git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
  commit --quiet --message "Pull the image of $tag" action.yml
git push --quiet --force origin "HEAD:refs/tags/$major"
echo "$major now pulls $image."
