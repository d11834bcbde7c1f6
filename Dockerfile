# Debian 13 has the glibc that the built-in Postgres needs, so the image also runs without DATABASE_URL.
ARG BUILD_IMAGE=docker.io/library/rust:1.95-slim-trixie
ARG RUN_IMAGE=docker.io/library/debian:trixie-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    cargo build --release --locked && cp target/release/betterstay /betterstay

FROM ${RUN_IMAGE}
# The certificates are for a Postgres over TLS, and curl is for the health check.
# For any other `--user`, libnss-wrapper gives the name that initdb needs, and /data is writable like /tmp.
# What betterstay creates there is private to the user that it runs as.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl libnss-wrapper libstdc++6 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home betterstay \
    && install --directory --owner betterstay --group betterstay --mode 1777 /data
COPY --from=build /betterstay /usr/local/bin/betterstay
COPY LICENSE THIRD_PARTY_NOTICES.md /usr/share/doc/betterstay/
COPY licenses /usr/share/doc/betterstay/licenses
COPY crates/mining/models/wordnet/LICENSE /usr/share/doc/betterstay/crates/mining/models/wordnet/

USER 10001:10001
WORKDIR /data
VOLUME /data
# Listening beyond loopback, the server refuses to start without BETTERSTAY_ADMIN_KEY.
ENV BETTERSTAY_LISTEN=0.0.0.0:8080 BETTERSTAY_DATA_DIR=/data
EXPOSE 8080
HEALTHCHECK --interval=10s --start-period=2m CMD ["curl", "--fail", "--silent", "http://127.0.0.1:8080/health/ready"]
ENTRYPOINT ["betterstay"]
CMD ["serve"]
