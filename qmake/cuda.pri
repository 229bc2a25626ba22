# CUDA for any qmake application or library. This file needs no other:
#
#     CUDA_SOURCES += kernel.cu
#     include(cuda.pri)
#
# Kernels see the project's INCLUDEPATH and DEFINES, and C++ sources see CUDA's headers. A program that
# links a static library with kernels in it includes this file too, after naming that library in LIBS
# and PRE_TARGETDEPS.
#
# Settings go before the include() or on qmake's command line. The first three may also come from the
# environment.
#     CUDA_DIR            the toolkit; by default CUDA_PATH, the nvcc on PATH, or CUDA_SEARCH_DIRS
#     CUDA_ARCH           such as "86 90", or "all"; by default the installed GPUs, and without one the
#                         oldest that nvcc supports. The newest is also kept as PTX, for later cards.
#     CUDA_HOST_COMPILER  by default the project's C++ compiler or, if nvcc rejects it, an older GCC
#     CUDA_SEARCH_DIRS    where else to look for a toolkit; by default the usual places
#     CUDA_MIN_ARCH       the oldest architecture that the kernels compile for; older ones are passed over
#     CUDA_FLAGS          more options for nvcc; also CUDA_FLAGS_DEBUG and CUDA_FLAGS_RELEASE
#     CUDA_LIBS           toolkit libraries to link, such as "cublas cufft"
#     CONFIG += cuda_shared_runtime   links cudart as a shared library
#     CONFIG += cuda_fast_math        --use_fast_math
#     CONFIG += cuda_separable        lets device code call across files, with a device link
#     CONFIG += cuda_optional         no toolkit is no error: test the scope cuda_found afterwards
#
# SPDX-License-Identifier: MIT

# Included again, it only puts CUDA's libraries after those that LIBS has gained since.
cuda_found {
    LIBS += $$cuda_link_flags
    return()
}

for(setting, $$list(CUDA_DIR CUDA_ARCH CUDA_HOST_COMPILER)) {
    isEmpty($$setting): $$setting = $$getenv($$setting)
}

# The first of the folders that holds the file.
defineReplace(cudaFolderWith) {
    for(folder, 2): exists($$folder/$$1): return($$clean_path($$folder))
    return()
}

# ---- The toolkit

cuda_nvcc_name = nvcc
equals(QMAKE_HOST.os, Windows): cuda_nvcc_name = nvcc.exe

isEmpty(CUDA_DIR) {
    cuda_places = $$getenv(CUDA_PATH)
    cuda_search_path = $$getenv(PATH)
    for(folder, $$list($$split(cuda_search_path, $$QMAKE_DIRLIST_SEP))): cuda_places += $$clean_path($$folder/..)
    cuda_versions = $$files(/usr/local/cuda-1*) \
                    $$files("$$getenv(ProgramFiles)/NVIDIA GPU Computing Toolkit/CUDA/v1*")
    isEmpty(CUDA_SEARCH_DIRS): CUDA_SEARCH_DIRS = /usr/local/cuda /opt/cuda $$reverse(cuda_versions)
    cuda_places += $$CUDA_SEARCH_DIRS
    # A compiler cache's folder of links also holds an nvcc, but is not named bin.
    CUDA_DIR = $$cudaFolderWith(bin/$$cuda_nvcc_name, $$cuda_places)
    isEmpty(CUDA_DIR) {
        cuda_optional: return()
        error("No CUDA Toolkit was found. Install it, or set CUDA_DIR to the folder that holds bin/$${cuda_nvcc_name}.")
    }
}
CUDA_DIR = $$clean_path($$join(CUDA_DIR, " "))
CUDA_NVCC = $$CUDA_DIR/bin/$$cuda_nvcc_name
!exists($$CUDA_NVCC): error("CUDA_DIR is $$CUDA_DIR, which holds no bin/$${cuda_nvcc_name}.")
mingw: error("nvcc cannot work with MinGW. Choose an MSVC kit.")

cuda_roots = $$CUDA_DIR $$files($$CUDA_DIR/targets/*)
for(root, cuda_roots) {
    cuda_include_places += $$root/include
    cuda_library_places += $$root/lib64 $$root/lib/x64 $$root/lib $$root/lib/$${QMAKE_HOST.arch}-linux-gnu
}
CUDA_INCLUDE_DIR = $$cudaFolderWith(cuda_runtime.h, $$cuda_include_places)
CUDA_LIBRARY_DIR = $$cudaFolderWith(libcudart_static.a, $$cuda_library_places)
isEmpty(CUDA_LIBRARY_DIR): CUDA_LIBRARY_DIR = $$cudaFolderWith(cudart_static.lib, $$cuda_library_places)
isEmpty(CUDA_INCLUDE_DIR)|isEmpty(CUDA_LIBRARY_DIR) {
    error("The CUDA Toolkit in $$CUDA_DIR lacks the runtime's headers or libraries. Install its cudart development package.")
}
cuda_nvcc_command = $$system_quote($$system_path($$CUDA_NVCC))

# ---- Architectures

cuda_listed = $$system("$$cuda_nvcc_command --list-gpu-code")
cuda_supported =
isEmpty(CUDA_MIN_ARCH): CUDA_MIN_ARCH = 30
for(number, 30..299): contains(cuda_listed, sm_$$number):!lessThan(number, $$CUDA_MIN_ARCH): cuda_supported += $$number
cuda_release = $$system("$$cuda_nvcc_command --version")
isEmpty(cuda_supported)|contains(cuda_release, V(9|10|11)\\..*) {
    error("$$CUDA_NVCC is too old. Install CUDA 12 or later, or set CUDA_DIR to it.")
}
CUDA_MAJOR_VERSION = $$find(cuda_release, ^V[0-9]+\\.)
CUDA_MAJOR_VERSION = $$replace(CUDA_MAJOR_VERSION, ^V([0-9]+).*, \\1)

# What runs best on the installed GPUs: for each, the newest architecture that is not newer than it.
defineReplace(cudaInstalledArchitectures) {
    answer = $$system("nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>$$QMAKE_SYSTEM_NULL_DEVICE")
    capabilities = $$find(answer, ^[0-9]+\\.[0-9]$)
    chosen =
    for(capability, capabilities) {
        best =
        installed = $$replace(capability, \\., )
        for(number, cuda_supported): !greaterThan(number, $$installed): best = $$number
        lessThan(installed, $$CUDA_MIN_ARCH): warning("The installed GPU (compute capability $$capability) is too old for these kernels, which need architecture $${CUDA_MIN_ARCH}.")
        else: isEmpty(best): warning("$$CUDA_NVCC is too new for the installed GPU (compute capability $$capability), which will not run the kernels. Set CUDA_DIR to an older toolkit.")
        chosen += $$best
    }
    return($$chosen)
}

cuda_wanted = $$replace(CUDA_ARCH, "[,; ]+", " ")
cuda_wanted = $$split(cuda_wanted, " ")
cuda_wanted = $$replace(cuda_wanted, ^sm_|^compute_|\\., )
equals(cuda_wanted, all): cuda_wanted = $$cuda_supported
isEmpty(cuda_wanted): cuda_wanted = $$cudaInstalledArchitectures()
isEmpty(cuda_wanted): cuda_wanted = $$first(cuda_supported)
for(number, cuda_wanted): !contains(cuda_supported, $$number) {
    error("CUDA_ARCH names $$number, but $$CUDA_NVCC can build this project only for: $$cuda_supported")
}
CUDA_ARCH =
for(number, cuda_supported): contains(cuda_wanted, $$number): CUDA_ARCH += $$number

cuda_target_flags =
for(number, CUDA_ARCH): cuda_target_flags += -gencode=arch=compute_$$number,code=sm_$$number
cuda_target_flags += -gencode=arch=compute_$$last(CUDA_ARCH),code=compute_$$last(CUDA_ARCH)

# ---- The host compiler

# Why nvcc refuses the compiler, or nothing. It checks versions while it preprocesses, which is quick.
defineReplace(cudaComplaintAbout) {
    probe = $$OUT_PWD/.cuda/probe.cu
    write_file($$probe)|error()
    command = $$cuda_nvcc_command $$find(CUDA_FLAGS, allow-unsupported-compiler) -E $$system_quote($$probe)
    !isEmpty(1): command += -ccbin $$system_quote($$1)
    said = $$system("$$command 2>&1 >$$QMAKE_SYSTEM_NULL_DEVICE", lines, status)
    equals(status, 0): return()
    reasons = $$find(said, error|fatal) $$said "nothing"
    return($$first(reasons))
}

# Under MSVC nvcc finds cl itself. Elsewhere QMAKE_CXX may start with a launcher such as ccache, and is often
# newer than the toolkit allows while an older GCC is installed beside it.
cuda_fallbacks =
isEmpty(CUDA_HOST_COMPILER):!msvc {
    CUDA_HOST_COMPILER = $$last(QMAKE_CXX)
    cuda_fallbacks = $$files(/usr/bin/g++-??)
}
cuda_complaint =
!msvc|equals(QMAKE_HOST.os, Windows): cuda_complaint = $$cudaComplaintAbout($$CUDA_HOST_COMPILER)
for(compiler, $$list($$reverse(cuda_fallbacks))): !isEmpty(cuda_complaint) {
    objection = $$cudaComplaintAbout($$compiler)
    isEmpty(objection) {
        CUDA_HOST_COMPILER = $$compiler
        cuda_complaint =
    }
}
!isEmpty(cuda_complaint) {
    error("nvcc rejects the host compiler $${CUDA_HOST_COMPILER}. Install one that this toolkit supports, or set CUDA_HOST_COMPILER to it. nvcc said: $$cuda_complaint")
}
!isEmpty(CUDA_HOST_COMPILER): cuda_target_flags += -ccbin $$shell_quote($$CUDA_HOST_COMPILER)

# ---- Debug and release

CONFIG(debug, debug|release) {
    cuda_variant = debug
    cuda_variant_flags = -g -G $$CUDA_FLAGS_DEBUG
    msvc: cuda_variant_flags += -D_DEBUG
    msvc: cuda_host_flags = -Xcompiler /MDd
} else {
    cuda_variant = release
    cuda_variant_flags = -O3 -lineinfo $$CUDA_FLAGS_RELEASE
    msvc: cuda_host_flags = -Xcompiler /MD
}
!msvc: cuda_host_flags = -Xcompiler -fPIC

cuda_compile_flags = $$cuda_target_flags $$cuda_host_flags $$cuda_variant_flags
cuda_fast_math: cuda_compile_flags += --use_fast_math
cuda_separable: cuda_compile_flags += -rdc=true
cuda_compile_flags += $$CUDA_FLAGS

# ---- Rules. qmake calls these functions when it writes the Makefile, so the project may go on adding
# sources, include paths and definitions after the include().

cuda_objects_dir = .cuda/$$TARGET/$$cuda_variant
cuda_objects_dir ~= s,[^A-Za-z0-9_./-],_,g
cuda_uses_make = false
contains(MAKEFILE_GENERATOR, UNIX): cuda_uses_make = true

# The name holds the source's folders, which keeps a/k.cu apart from b/k.cu.
defineReplace(cudaObject) {
    source = $$relative_path($$absolute_path($$1, $$OUT_PWD), $$_PRO_FILE_PWD_)
    name = $$replace(source, "[/: ]", +)
    return($$cuda_objects_dir/$$replace(name, \\.\\., up)$$first(QMAKE_EXT_OBJ))
}

# Rewritten only when the options change, and then every kernel is compiled again.
cuda_options_file = $$OUT_PWD/$$cuda_objects_dir/options
exists($$cuda_options_file)|write_file($$cuda_options_file)|error()

defineReplace(cudaProjectFlags) {
    flags =
    for(definition, DEFINES): flags += -D$$definition
    # By now qmake has made these relative to the build folder.
    folders = $$_PRO_FILE_PWD_ $$INCLUDEPATH
    for(folder, folders): flags += -I$$shell_quote($$shell_path($$absolute_path($$folder, $$OUT_PWD)))
    options = $$CUDA_NVCC $$cuda_compile_flags $$flags
    write_file($$cuda_options_file, options)|error()
    return($$flags)
}

cuda_nvcc_rule = $$shell_quote($$shell_path($$CUDA_NVCC))
cuda_compile.name = nvcc ${QMAKE_FILE_IN}
cuda_compile.input = CUDA_SOURCES
cuda_compile.output = ${QMAKE_FUNC_FILE_IN_cudaObject}
cuda_compile.commands = $$cuda_nvcc_rule $$cuda_compile_flags ${QMAKE_FUNC_cudaProjectFlags}
$$cuda_uses_make: cuda_compile.commands += -MMD -MP -MF ${QMAKE_FILE_OUT}.d
cuda_compile.commands += -c ${QMAKE_FILE_IN} -o ${QMAKE_FILE_OUT}
cuda_compile.depends = $$cuda_options_file
cuda_compile.dependency_type = TYPE_C
cuda_compile.variable_out = OBJECTS
QMAKE_EXTRA_COMPILERS += cuda_compile

# qmake looks for headers only when it runs. nvcc's own lists also have those included since.
$$cuda_uses_make {
    cuda_header_lists.commands = $$escape_expand(\\n)-include $(wildcard $$cuda_objects_dir/*.d)
    QMAKE_EXTRA_TARGETS += cuda_header_lists
}

cuda_separable {
    cuda_compile.variable_out += CUDA_OBJECTS
    cuda_device_link.name = nvcc device link
    cuda_device_link.input = CUDA_OBJECTS
    cuda_device_link.output = $$cuda_objects_dir/device_link$$first(QMAKE_EXT_OBJ)
    cuda_device_link.commands = $$cuda_nvcc_rule $$cuda_target_flags $$cuda_host_flags $$cuda_variant_flags \
                                -dlink ${QMAKE_FILE_IN} -o ${QMAKE_FILE_OUT}
    cuda_device_link.variable_out = OBJECTS
    cuda_device_link.CONFIG = combine
    QMAKE_EXTRA_COMPILERS += cuda_device_link
}

# ---- Linking. The driver's library is never linked, so a program starts without one.

!contains(QMAKE_DEFAULT_INCDIRS, $$re_escape($$CUDA_INCLUDE_DIR)): INCLUDEPATH += $$CUDA_INCLUDE_DIR
cuda_link_flags = -L$$CUDA_LIBRARY_DIR
for(library, CUDA_LIBS): cuda_link_flags += -l$$library
cuda_separable: cuda_link_flags += -lcudadevrt
cuda_shared_runtime {
    cuda_link_flags += -lcudart
} else {
    cuda_link_flags += -lcudart_static
    linux: cuda_link_flags += -ldl -lrt -lpthread
}
LIBS += $$cuda_link_flags
unix:if(cuda_shared_runtime|!isEmpty(CUDA_LIBS)): QMAKE_RPATHDIR += $$CUDA_LIBRARY_DIR

CONFIG += cuda_found
