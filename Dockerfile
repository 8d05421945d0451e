ARG BASE=python:3.13-slim

FROM ${BASE} AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore
WORKDIR /source
COPY requirements/build.txt requirements/runtime.txt ./
RUN python -m pip install --quiet --require-hashes --no-deps --only-binary :all: -r build.txt \
 && python -m venv --without-pip /opt/gate \
 && python -m pip --python /opt/gate install --quiet --require-hashes --no-deps --only-binary :all: --no-compile -r runtime.txt
COPY . .
# Bytecode that is not tied to timestamps stays valid however the layers are stored.
RUN python -m hatchling build --target wheel \
 && python -m pip --python /opt/gate install --quiet --no-index --no-compile dist/*.whl \
 && python -m compileall -q -j 0 --invalidation-mode unchecked-hash /opt/gate/lib \
 && cp entrypoint.py /opt/gate/

FROM ${BASE}
# The checkout belongs to the runner's user, and git refuses another user's repository unless it is declared safe.
RUN apt-get update -qq \
 && apt-get install -qq --no-install-recommends git git-lfs \
 && rm -rf /var/lib/apt/lists/* /var/cache/apt/* \
 && git config --system safe.directory '*' \
 && ln -s /opt/gate/bin/gate /usr/local/bin/gate
COPY --from=build /opt/gate /opt/gate
# /opt/gate stays off the PATH: `python` and `pip` are the base image's, for `setup` and the user's programs.
ENV PIP_ROOT_USER_ACTION=ignore PIP_DISABLE_PIP_VERSION_CHECK=1

# No USER: the runner's mounts need root. No shell: it would drop variables such as INPUT_GITHUB-TOKEN.
# -I keeps the pull request's files off the import path, and -u keeps the log live and in order.
ENTRYPOINT ["/opt/gate/bin/python", "-I", "-u", "/opt/gate/entrypoint.py"]
