# The files with one of the extensions, at any depth under the folders, which are named from the root.
defineReplace(filesUnder) {
    found =
    folders = $$split(1, " ")
    extensions = $$split(2, " ")
    for(folder, folders): for(extension, extensions): found += $$files($$SOURCE_ROOT/$$folder/*.$$extension, true)
    return($$found)
}

# Adds all C and C++ under the folders, so that a new file needs no change to the build.
defineTest(addFolders) {
    SOURCES += $$filesUnder($$1, c cpp)
    HEADERS += $$filesUnder($$1, h)
    export(SOURCES)
    export(HEADERS)
}

defineTest(removeFolders) {
    SOURCES -= $$filesUnder($$1, c cpp)
    HEADERS -= $$filesUnder($$1, h)
    export(SOURCES)
    export(HEADERS)
}

# Links our static libraries, which are named from the highest layer down.
defineTest(linkLibraries) {
    names = $$split(1, " ")
    for(name, names) {
        library = $$BUILD_ROOT/lib/$${QMAKE_PREFIX_STATICLIB}$${name}.$$QMAKE_EXTENSION_STATICLIB
        LIBS += $$library
        PRE_TARGETDEPS += $$library
    }
    export(LIBS)
    export(PRE_TARGETDEPS)
}
