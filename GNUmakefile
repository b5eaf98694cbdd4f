VERSION  := 0.1.0
PLATFORM := $(shell go env GOOS)_$(shell go env GOARCH)
PLUGIN   := terraformprovidercapacity/capacity/$(VERSION)/$(PLATFORM)
HOSTS    := registry.terraform.io registry.opentofu.org

.PHONY: build
build:
	go build -ldflags '-s -w -X main.version=$(VERSION)' -o .build/capacity .
	@for host in $(HOSTS); do \
	  plugin=.build/plugins/$$host/$(PLUGIN)/terraform-provider-capacity_v$(VERSION); \
	  [ $$plugin -ef .build/capacity ] || { mkdir -p $$(dirname $$plugin) && ln -f .build/capacity $$plugin; } || exit; \
	done
