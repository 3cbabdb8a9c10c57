FROM rust:1.90-bookworm

# To run the original beside the port.
RUN apt-get update && apt-get install -y --no-install-recommends nodejs && rm -rf /var/lib/apt/lists/*

ENV HOME=/home/candidate
COPY . /app
RUN mkdir -p /home/candidate /logs/verifier && chown -R nobody:nogroup /app /home/candidate

USER nobody
WORKDIR /app
