.PHONY: build setup demo test test-slow lint format tasks bench bench-unchanged

FRONTIER := node dist/cli/main.js
HARBOR := $(CURDIR)/node_modules/.cache/harbor

build: node_modules/.package-lock.json
	npm run --silent build

node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund

# Installs nats-server and bubblewrap where they are missing.
setup: build
	$(FRONTIER) setup

demo: setup
	$(FRONTIER) demo

test: setup
	npx vitest run --project quick

# The real agent programs, both sandboxes, and dishonest and honest submissions. Its Docker Engine needs root.
test-slow: setup node_modules/.cache/harbor/bin/harbor
	npx vitest run --project slow

# The benchmark's version of Harbor, as an outside judge of what we write. It needs Python 3.12.
node_modules/.cache/harbor/bin/harbor: | node_modules/.package-lock.json
	micromamba create --yes --quiet --prefix "$(HARBOR)" --channel conda-forge python=3.12 uv
	"$(HARBOR)/bin/uv" pip install --quiet --python "$(HARBOR)/bin/python" harbor==0.22.0

lint: node_modules/.package-lock.json
	npx tsc --noEmit
	npx eslint .
	npx prettier --check .

format: node_modules/.package-lock.json
	npx prettier --write .

# Freezes the starter tasks again.
tasks: setup
	node dist/authoring/main.js

# Our timing beside the published protocol's. It needs Python, a JDK, a C++ compiler and an idle host.
bench: setup
	node dist/bench/main.js

# The error rate, over 1,000 verdicts.
bench-unchanged: setup
	node dist/bench/main.js unchanged
