
# For the installed GPUs, and without one for nvcc's default. Each comes with PTX for later cards.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE answer RESULT_VARIABLE failed ERROR_QUIET)
    string(REGEX MATCHALL "[0-9]+\\.[0-9]" installed "${answer}")
    if(installed AND NOT failed)
        string(REPLACE "." "" installed "${installed}")
        list(REMOVE_DUPLICATES installed)
        set(CMAKE_CUDA_ARCHITECTURES "${installed}" CACHE STRING "Such as 86;90")
    endif()
endif()

# nvcc lags behind GCC. Where it refuses the project's compiler, it gets the newest older one that it takes.
if(NOT MSVC AND NOT DEFINED CMAKE_CUDA_HOST_COMPILER AND NOT DEFINED ENV{CUDAHOSTCXX})
    set(nvcc ${CMAKE_CUDA_COMPILER} $ENV{CUDACXX} nvcc)
    list(GET nvcc 0 nvcc)
    file(GLOB older /usr/bin/g++-??)
    list(REVERSE older)
    foreach(compiler IN LISTS CMAKE_CXX_COMPILER older)
        execute_process(COMMAND "${nvcc}" -ccbin "${compiler}" -E -x cu /dev/null
                        RESULT_VARIABLE refused OUTPUT_QUIET ERROR_QUIET)
        if(NOT refused)
            set(CMAKE_CUDA_HOST_COMPILER "${compiler}" CACHE FILEPATH "The C++ compiler that nvcc uses")
            break()
        endif()
    endforeach()
endif()
set(CMAKE_CUDA_STANDARD 20)
enable_language(CUDA)
# The program must link the newer compiler's C++ library, not that one's.
list(FILTER CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES EXCLUDE REGEX "/lib/gcc/")

# A library of its own keeps Qt's compiler options away from nvcc. Separable compilation lets device code
# call across files; resolving it here lets a program without CUDA sources link the library.
add_library(sharpen STATIC sharpen.h sharpen_cpu.c sharpen_gpu.cu)
set_target_properties(sharpen PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON)
target_compile_options(sharpen PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:$<IF:$<CONFIG:Debug>,-G,-lineinfo>>)
target_link_libraries(engines PRIVATE sharpen)
