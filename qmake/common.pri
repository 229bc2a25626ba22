# What every part of Twinframe is compiled with. Include it last: it records the options.
CONFIG += c11 c++2a strict_c++ warn_on object_parallel_to_source no_include_pwd
CONFIG -= debug_and_release debug_and_release_target app_bundle
OBJECTS_DIR = .objects/$$TARGET
MOC_DIR = .generated/$$TARGET
RCC_DIR = $$MOC_DIR
UI_DIR = $$MOC_DIR
INCLUDEPATH += $$SOURCE_ROOT/src/core/include
equals(TEMPLATE, lib): DESTDIR = $$BUILD_ROOT/lib
else: DESTDIR = $$BUILD_ROOT/bin

# C23 and C++23, under the newest names that Qt 5's qmake has.
msvc {
    # Its C lacks these keywords.
    QMAKE_CFLAGS_C11 = /std:clatest /FIstdbool.h /FIstdalign.h /FIassert.h /Dnullptr=NULL
    shared_flags = /utf-8
    DEFINES += NOMINMAX _USE_MATH_DEFINES _CRT_SECURE_NO_WARNINGS
    werror: shared_flags += /WX
} else {
    !clang:lessThan(QMAKE_GCC_MAJOR_VERSION, 16) {
        error("Twinframe needs GCC 16, and this build folder has GCC $${QMAKE_GCC_MAJOR_VERSION}. Delete the folder, and put GCC 16 first on PATH.")
    }
    QMAKE_CFLAGS_GNUC11 = -std=gnu23
    QMAKE_CXXFLAGS_CXX2A = -std=c++23
    # Structures are designed so that the fields left out of an initialiser are rightly 0.
    shared_flags = -Wno-missing-field-initializers -Wshadow -MMD -MP
    werror: shared_flags += -Werror
    QMAKE_LFLAGS += -Wl,--as-needed
}

sanitize|sanitize_threads {
    CONFIG += no_cuda
    sanitize: sanitizers = -fsanitize=address,undefined -fno-sanitize-recover=all
    else: sanitizers = -fsanitize=thread
    shared_flags += $$sanitizers -fno-omit-frame-pointer -g1
    QMAKE_LFLAGS += $$sanitizers
    QMAKE_CFLAGS_RELEASE = -O1
    QMAKE_CXXFLAGS_RELEASE = -O1
}
QMAKE_CFLAGS += $$shared_flags
QMAKE_CXXFLAGS += $$shared_flags

!no_cuda {
    CONFIG += cuda_optional
    CUDA_MIN_ARCH = 70
    # nvcc has no later standard. Some kernels compute with subnormal floats, which must not be flushed.
    CUDA_FLAGS += -std=c++20 --fmad=false --ftz=false -Xfatbin -compress-all
    !msvc: CUDA_FLAGS += -Xcompiler -Wall,-Wextra,-ffp-contract=off
    werror: CUDA_FLAGS += -Werror all-warnings
    include(cuda.pri)
}
cuda_found {
    DEFINES += TW_HAVE_CUDA
    qt: include(npp.pri)
}

include(rebuild.pri)
