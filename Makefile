EXTENSION = granular
MODULE_big = granular

root := $(dir $(firstword $(MAKEFILE_LIST)))
sources = $(sort $(patsubst $(root)%,%,$(wildcard $(addprefix $(root),$(1)))))
version := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" $(root)granular.control)

core_objects := $(patsubst %.cpp,%.o,$(call sources,src/core/*/*.cpp))
test_objects := $(patsubst %.cpp,%.o,$(call sources,tests/core/*.cpp))
precompiled = src/core/base/precompiled.h.gch tests/core/precompiled.h.gch
core_libraries = -lhwy -lfmt
test_libraries = $(core_libraries) -lrapidcheck -lgmock -lgtest_main -lgtest
# Each part may use what those before it create. The parts not named need only these.
first_parts = $(addprefix src/sql/,schema.sql model.sql learning.sql asking.sql reading.sql)
last_part = src/sql/comments.sql
script_parts = $(first_parts) \
	$(filter-out $(first_parts) $(last_part),$(call sources,src/sql/*.sql)) $(last_part)

OBJS = $(core_objects) $(patsubst %.cpp,%.o,$(call sources,src/pg/*.cpp src/pg/stream/*.cpp))
SHLIB_LINK = $(core_libraries)
install_script = granular--$(version).sql
refresh_script = granular--$(version)--$(version)-refresh.sql
DATA_built = $(install_script) $(refresh_script)
DATA = $(call sources,src/upgrades/*.sql)
REGRESS = $(basename $(notdir $(call sources,sql/*.sql)))
REGRESS_OPTS = --inputdir=$(srcdir) --load-extension=granular --encoding=UTF8 --no-locale
ISOLATION = $(basename $(notdir $(call sources,specs/*.spec)))
ISOLATION_OPTS = $(REGRESS_OPTS)
EXTRA_CLEAN = unit_tests $(test_objects) $(OBJS:.o=.d) $(test_objects:.o=.d) \
	$(precompiled) $(precompiled:.gch=.d)

# The server's LLVM cannot compile C++20 to bitcode.
override with_llvm = no

PG_CONFIG ?= pg_config
PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)

# Another compiler may have built the server, so its name and flags are not taken over.
CXX = c++
OPTFLAGS ?= -O2 -g1 -fstack-protector-strong
override COMPILER = $(CXX) $(OPTFLAGS)

# Without contraction, a prediction has the same bits on every processor.
core_flags = -std=c++20 -ffp-contract=off -I$(srcdir)/src \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags eigen3))
server_flags = -isystem $(includedir_server) -idirafter $(includedir) \
	-idirafter $(srcdir)/src/pg/fallback -fno-strict-aliasing -fwrapv
compile_flags = -fPIC -fvisibility=hidden -fvisibility-inlines-hidden -MMD -MP \
	-Wall -Wextra -Wshadow $(if $(WERROR),-Werror)

$(filter src/pg/%,$(OBJS)): layer_flags = $(server_flags)

compile = $(CXX) $(core_flags) $(compile_flags) $(OPTFLAGS) $(optimization)

$(precompiled): %.gch: %
	@mkdir -p $(@D)
	$(compile) -x c++-header -c $< -o $@

$(OBJS): src/core/base/precompiled.h.gch
$(test_objects): tests/core/precompiled.h.gch
$(OBJS) $(test_objects): %.o: %.cpp
	@mkdir -p $(@D)
	$(compile) $(layer_flags) -include $(basename $(filter %.gch,$^)) -c $< -o $@

# Tests are small and many: compiling them is what takes the time.
$(test_objects) tests/core/precompiled.h.gch: optimization = -O0

$(install_script): $(script_parts)
	cat $^ > $@

$(refresh_script): src/upgrades/refresh.sed $(install_script)
	sed -z -E -f $^ > $@

unit_tests: $(core_objects) $(test_objects)
	$(CXX) $(OPTFLAGS) $^ -o $@ $(test_libraries)

.PHONY: dist print-cxxflags print-test-libraries
# The archive for PGXN, of the last commit.
dist:
	git -C $(srcdir) archive --prefix=granular-$(version)/ -o "$(CURDIR)/granular-$(version).zip" HEAD

print-test-libraries:
	@echo $(test_libraries)

print-cxxflags:
	@echo $(core_flags) $(server_flags)

-include $(OBJS:.o=.d) $(test_objects:.o=.d)
