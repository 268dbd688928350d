# The analyses, the views and the commands form one library, which tests link too.
ANALYZER_MAIN := analyzer/cli/main.c
ANALYZER_OBJECTS := \
    $(call objects,$(filter-out $(ANALYZER_MAIN),$(call sources,analyzer report tui)))
ANALYZER_LIBRARY := $(BUILD)/obj/libanalyzer.a
ANALYZER_LIBS += -ljansson -lyaml -lz -liberty -lm
INLAY := $(BUILD)/bin/inlay

# It knows the compiler only through the format of logs and the table of reasons.
ANALYZER_SUPPORT := $(call objects,$(call sources,compiler/support) \
    compiler/decisions/reasons.c compiler/decisions/log_format.c)

$(ANALYZER_LIBRARY): $(ANALYZER_OBJECTS)
	@rm -f $@
	$(AR) qcsTP $@ $^

$(INLAY): $(call objects,$(ANALYZER_MAIN)) $(ANALYZER_LIBRARY) $(ANALYZER_SUPPORT)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(ANALYZER_LIBS) -o $@

all: $(INLAY)
