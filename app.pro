# Twinframe. docs/building.md lists the settings.
TEMPLATE = subdirs
SUBDIRS = core support gui window show cli benchmarks tests

core.subdir = src/core
support.file = src/support.pro
gui.subdir = src/gui
window.file = src/gui/window.pro
window.depends = core support gui
show.subdir = src/show
cli.subdir = src/cli
cli.depends = core support show
benchmarks.subdir = benchmarks
benchmarks.depends = core support cli
tests.subdir = tests
tests.depends = core support
sanitize|sanitize_threads: SUBDIRS += faults
faults.subdir = tests/faults
faults.depends = core support

# The tests of a few folders (TEST_FOLDERS, see tests.pro) need not wait for the other layers.
test_folders = $$TEST_FOLDERS $$(TEST_FOLDERS)
test_folders = $$split(test_folders, " ")
for(part, $$list(gui cli)): isEmpty(test_folders)|contains(test_folders, $$part): tests.depends += $$part

# "make cli" builds that part and what it needs.
for(part, SUBDIRS): $${part}.target = $$part
