# An example of an image for Orchai's pods. Add what your project needs to build and test. From the repository's root:
#
#   docker build --file deploy/Dockerfile --tag orchai-worker .

FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path src-tauri/crates/cli --root /usr/local

# Debian 12 has git 2.39, the oldest that Orchai works with.
FROM node:22-bookworm-slim
RUN apt-get update \
  && apt-get install --yes --no-install-recommends bash ca-certificates git \
  && rm -rf /var/lib/apt/lists/*

# The version of Claude Code that Orchai is tested with.
COPY agent-clis/package.json /tmp/pinned.json
RUN version=$(node --print 'require("/tmp/pinned.json").dependencies["@anthropic-ai/claude-code"]') \
  && npm install --global "@anthropic-ai/claude-code@$version" \
  && npm cache clean --force \
  && rm /tmp/pinned.json

COPY --from=build /usr/local/bin/orchai /usr/local/bin/orchai

# Orchai's pods run as this user, which the base image calls `node`.
USER 1000:1000
