# Publishes the image, and moves the major tag to an action.yml that pulls it. CONTRIBUTING.md has the steps.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions: {}

concurrency:
  group: ${{ github.workflow }}
  cancel-in-progress: false

jobs:
  image:
    name: Test and publish the image
    runs-on: ubuntu-latest
    timeout-minutes: 40
    permissions:
      contents: read # check out the code
      packages: write # push the image
    outputs:
      image: ${{ steps.publish.outputs.image }}
    env:
      REGISTRY: ${{ vars.REGISTRY }}
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - name: Check the tag and the settings
        run: |
          : "${REGISTRY:?Set the repository variable REGISTRY to the host of the container registry of GitHub}"
          bash scripts/move_major.sh check "$GITHUB_REF_NAME"
      - run: bash .ci/run
      - run: make image ENGINE=docker
      - name: Publish
        id: publish
        env:
          TOKEN: ${{ github.token }}
        run: |
          name="$REGISTRY/${GITHUB_REPOSITORY,,}"
          docker login "$REGISTRY" --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          docker tag localhost/agent-redteam-gate "$name:$GITHUB_REF_NAME"
          docker push "$name:$GITHUB_REF_NAME"
          image=$(docker image inspect --format '{{range .RepoDigests}}{{println .}}{{end}}' "$name:$GITHUB_REF_NAME" | grep -F "$name@")
          # Users pull with no login. A private image would break every one of them.
          docker logout "$REGISTRY"
          docker manifest inspect "$image" >/dev/null
          echo "image=$image" >>"$GITHUB_OUTPUT"
          echo "Published \`$image\`: $(($(docker image inspect --format '{{.Size}}' "$image") / 1000000)) MB" >>"$GITHUB_STEP_SUMMARY"

  tag:
    name: Move the major tag
    needs: image
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write # move the tag
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: true
      - run: bash scripts/move_major.sh move "$GITHUB_REF_NAME" "$IMAGE"
        env:
          IMAGE: ${{ needs.image.outputs.image }}
