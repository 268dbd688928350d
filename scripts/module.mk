# Installing and packaging. The programs find lib/inlay beside their bin, so the tree can be moved.
PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*INLAY_VERSION "\(.*\)"/\1/p' compiler/support/base.h)
MANUALS := $(BUILD)/share/man/man1
COMPLETIONS := $(addprefix $(BUILD)/share/bash-completion/completions/,inlay inlayc)
STAND_IN := $(BUILD)/lib/inlay/stand-in

$(MANUALS)/inlayc.1: $(INLAYC) scripts/manual.sh
	@mkdir -p $(@D)
	scripts/manual.sh $< 'native OCaml compiler that logs its inlining decisions' inlay > $@

$(MANUALS)/inlay.1: $(INLAY) scripts/manual.sh
	@mkdir -p $(@D)
	scripts/manual.sh $< 'explain and compare inlining decisions' inlayc > $@

$(COMPLETIONS): scripts/completion.sh
	install -D -m 644 $< $@

$(STAND_IN): scripts/stand-in.sh
	install -D $< $@

all: $(MANUALS)/inlayc.1 $(MANUALS)/inlay.1 $(COMPLETIONS) $(STAND_IN)

.PHONY: install uninstall dist
install: all
	rm -rf '$(DESTDIR)$(PREFIX)/lib/inlay'
	install -D -t '$(DESTDIR)$(PREFIX)/bin' $(INLAYC) $(INLAY)
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/doc/inlay' README.md $(wildcard docs/*.md)
	cp -R $(BUILD)/lib $(BUILD)/share '$(DESTDIR)$(PREFIX)'

uninstall:
	cd '$(DESTDIR)$(PREFIX)' && rm -rf lib/inlay share/doc/inlay bin/inlay bin/inlayc \
	    $(patsubst $(BUILD)/%,%,$(COMPLETIONS) $(MANUALS)/inlay.1 $(MANUALS)/inlayc.1)

dist:
	@mkdir -p $(BUILD)
	tar --create --gzip --file $(BUILD)/inlay-$(VERSION).tar.gz --sort=name --owner=0 --group=0 \
	    --exclude=_build --exclude=_inlay --transform 's|^|inlay-$(VERSION)/|S' \
	    GNUmakefile README.md .ci .clang-format .clang-tidy .gitignore docs $(wildcard $(FOLDERS))
	@echo $(BUILD)/inlay-$(VERSION).tar.gz
