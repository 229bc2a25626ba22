# Where "make install" puts things. INSTALL_ROOT, given to make, goes before it all.
isEmpty(PREFIX): PREFIX = /usr/local

# installInto(NAME, FOLDER, FILES)
defineTest(installInto) {
    $${1}.path = $$PREFIX/$$2
    $${1}.files = $$3
    INSTALLS += $$1
    export($${1}.path)
    export($${1}.files)
    export(INSTALLS)
}

equals(TEMPLATE, app): target.path = $$PREFIX/bin
else: target.path = $$PREFIX/lib
INSTALLS += target
