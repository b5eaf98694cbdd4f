VERSION  := 0.2.0
PLATFORM := $(shell go env GOOS)_$(shell go env GOARCH)
PLUGIN   := terraformprovidercapacity/capacity/$(VERSION)/$(PLATFORM)
HOSTS    := registry.terraform.io registry.opentofu.org

# Both CLIs look here before they ask a registry.
PLUGIN_DIR ?= $(HOME)/.terraform.d/plugins
# The first of these that is on the PATH and can be written to.
BIN_DIR ?= $(shell for dir in "$$(go env GOBIN)" "$$(go env GOPATH)/bin" "$(HOME)/.local/bin" "$(HOME)/bin" /usr/local/bin; do \
  case ":$$PATH:" in (*":$$dir:"*) [ -n "$$dir" ] && mkdir -p "$$dir" 2>/dev/null && [ -w "$$dir" ] && echo "$$dir" && exit;; esac; done; echo "$(HOME)/.local/bin")

export CHECKPOINT_DISABLE := 1
export REGAL_DISABLE_VERSION_CHECK := true
export AWS_EC2_METADATA_DISABLED := true
export PATH := $(PATH):$(CURDIR)/.tools/bin

.PHONY: build install demo test test-faults test-oldest bench snapshot tools terraform docs lint

build:
	go build -ldflags '-s -w -X main.version=$(VERSION)' -o .build/capacity .
	@for host in $(HOSTS); do \
	  plugin=.build/plugins/$$host/$(PLUGIN)/terraform-provider-capacity_v$(VERSION); \
	  [ $$plugin -ef .build/capacity ] || { mkdir -p $$(dirname $$plugin) && ln -f .build/capacity $$plugin; } || exit; \
	done

install: build
	@for host in $(HOSTS); do \
	  mkdir -p "$(PLUGIN_DIR)/$$host/$(PLUGIN)" && \
	  install -m 755 .build/capacity "$(PLUGIN_DIR)/$$host/$(PLUGIN)/terraform-provider-capacity_v$(VERSION)" || exit; \
	done
	@mkdir -p "$(BIN_DIR)" && install -m 755 .build/capacity "$(BIN_DIR)/capacity"
	@echo "Installed the provider under $(PLUGIN_DIR), and capacity in $(BIN_DIR)."
	@command -v capacity >/dev/null || echo "Add $(BIN_DIR) to your PATH."
	@echo "Where an earlier build was used, delete its entry from .terraform.lock.hcl and run init again."

# USAGE=file.csv runs it on your own file. UNIT, TYPE, VALUE_COLUMN and the like describe that file.
demo: build terraform
	@go run ./examples/demo

test: build terraform
	go test -timeout 60m ./...

# The fault and property tests at full size. SEED is the first of the sequences.
test-faults:
	go test -timeout 30m ./internal/reserve/reservation -lifecycles 3000
	go test -timeout 2h ./internal/test/lifecycle -run Sequences -sequences 10000 -seed $(or $(SEED),1) -v

# The main jobs, on the oldest Terraform and OpenTofu that the docs promise.
test-oldest: export CAPACITY_TEST_OLDEST := true
test-oldest: build
	.ci/install-oldest
	go test -timeout 30m ./internal/test/guides -run 'Pages/^(tutorial|fleet)$$'
	go test -timeout 30m ./internal/test/release -run 'OldestVersions|StoredState'
	go test -timeout 30m ./internal/provider -run 'DocumentedExamples|AFillTakes|MovingFrom|ThreeAccounts'

# BENCH=Gate runs some of them.
bench: build tools
	go test -timeout 2h ./internal/test/bench -run '^$$' -bench '$(or $(BENCH),.)' -benchtime 5x

snapshot: tools
	VERSION=$(VERSION) .ci/release --snapshot --skip=sign

terraform:
	@.ci/install-terraform

tools:
	.ci/install-tools
	.ci/install-promtool

docs: build terraform
	go generate ./internal/catalog
	.ci/generate-docs

# A cache shared with another checkout reports that one's paths, which the exclusions do not match.
lint: export GOLANGCI_LINT_CACHE := $(CURDIR)/.build/lint-cache
lint: export PATH := $(CURDIR)/.tools/bin:$(PATH)
lint:
	@unformatted=$$(gofmt -l main.go internal examples policies); [ -z "$$unformatted" ] || { echo "Run gofmt -w on: $$unformatted"; exit 1; }
	go vet ./...
	golangci-lint run --timeout 20m
	opa check --strict policies internal/gate/rego
	regal lint policies internal/gate/rego
	actionlint examples/ci/github*.yml .github/workflows/*.yml
	shellcheck .ci/* .github/actions/gate/*.sh
	terraform fmt -check -recursive examples
