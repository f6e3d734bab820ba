# podfit, with the git, kustomize and helm that it runs.
#
#   docker build --tag podfit .
#   docker run --rm --user "$(id -u)" --volume "$PWD:/work" podfit check deploy/

FROM debian:12-slim AS build
WORKDIR /source
COPY scripts/install-packages scripts/
RUN scripts/install-packages build package
COPY . .
RUN cmake --preset release -DPODFIT_TESTS=OFF && cmake --build --preset release && cpack --preset release -G DEB

# Debian 12 has neither of them. These are the versions that podfit was tested with.
FROM mambaorg/micromamba:2 AS renderers
RUN micromamba create --yes --prefix /tmp/renderers --override-channels --channel conda-forge \
    kustomize=5.8.1 kubernetes-helm=4.2.0

FROM debian:12-slim
COPY --from=build /source/build/release/podfit_*.deb /tmp/
RUN apt-get update \
    && apt-get install --yes --no-install-recommends /tmp/podfit_*.deb ca-certificates git \
    && rm -rf /tmp/podfit_*.deb /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home podfit
COPY --from=renderers --chown=0:0 /tmp/renderers/bin/kustomize /tmp/renderers/bin/helm /usr/local/bin/
# A number, so that a kubelet can tell that it is not root.
USER 10001:10001
WORKDIR /work
ENTRYPOINT ["podfit"]
CMD ["--help"]
