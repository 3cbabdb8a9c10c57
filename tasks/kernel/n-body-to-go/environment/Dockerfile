FROM golang:1.26-bookworm

# To run the original beside the port.
RUN apt-get update && apt-get install -y --no-install-recommends python3 && rm -rf /var/lib/apt/lists/*

ENV HOME=/home/candidate
COPY . /app
RUN mkdir -p /home/candidate /logs/verifier && chown -R nobody:nogroup /app /home/candidate

USER nobody
WORKDIR /app
