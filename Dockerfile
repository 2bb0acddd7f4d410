FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN go build -trimpath -ldflags='-s -w' -o /goshawk ./cmd/goshawk

FROM debian:bookworm-slim
# A mounted repository belongs to another user, whom git would otherwise distrust.
# hadolint ignore=DL3008
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates git \
 && rm -rf /var/lib/apt/lists/* \
 && git config --system --add safe.directory /repo \
 && useradd --uid 10001 --create-home goshawk \
 && install -d -o goshawk /data
COPY --from=build /goshawk /usr/local/bin/goshawk
USER 10001
ENV GOSHAWK_CACHE_DIR=/data/cache GOSHAWK_DATA_DIR=/data/data
VOLUME /data
WORKDIR /repo
ENTRYPOINT ["goshawk"]
CMD ["serve"]
