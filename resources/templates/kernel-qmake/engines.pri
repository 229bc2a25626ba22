HEADERS += sharpen.h
SOURCES += sharpen_cpu.c
# GCC vectorises the twin's loop only at -O3.
!msvc: QMAKE_CFLAGS_RELEASE = -O3

# All that CUDA needs. The top of cuda.pri lists its settings.
CUDA_SOURCES += sharpen_gpu.cu
include(cuda.pri)
