FROM rust:1.95-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path . --root /installed

# labyrinth_gym with NumPy and Gymnasium, for the same Python as the ladder has.
FROM build AS python
RUN apt-get update \
    && apt-get install --yes --no-install-recommends python3-pip \
    && pip install --target /packages ./python

# The ladder's site and workers. Add here the languages that its bots may use.
FROM debian:bookworm-slim AS ladder
RUN apt-get update \
    && apt-get install --yes --no-install-recommends bubblewrap ca-certificates curl git nodejs npm python3 python3-pip \
    && rm -rf /var/lib/apt/lists/* \
    && install --directory --owner nobody /data
COPY --from=build /installed/bin/ /usr/local/bin/
COPY --from=python /packages/ /usr/local/lib/python3.11/dist-packages/
USER nobody
EXPOSE 8080
CMD ["arena", "serve", "--host", "0.0.0.0", "--data", "/data"]

FROM debian:bookworm-slim
# curl is for the health check, and the certificates for https.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /installed/bin/ /usr/local/bin/
USER nobody
EXPOSE 8013
CMD ["daedalus", "--host", "0.0.0.0"]
