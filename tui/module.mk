# The sources are part of the analyzer's library.
ANALYZER_LIBS += -lncursesw
