#include "faults/stand_in_runtime.h"

#include "cuda/blas.h"
#include "cuda/device_network.h"
#include "cuda/ferry.h"
#include "cuda/launch.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>

namespace twinframe::stand_in {
namespace {

enum class Kind { DeviceBlock, PinnedBlock, PinnedRange, Stream, Event };

struct Held {
    Kind kind;
    size_t bytes;
};

std::mutex mutex;
Faults faults;
Ledger books;
std::map<const void *, Held> held;

// Calls from the test's own threads may meet.
template <typename Work>
cudaError_t call(const char *name, const Work &work) {
    const std::lock_guard lock(mutex);
    const bool fails = ++books.calls == faults.failingNumber || std::strcmp(name, faults.failingName) == 0 ||
                       (faults.isSticky && books.failures > 0);
    books.failures += fails;
    return fails ? faults.error : work();
}

cudaError_t hold(const void *handle, Kind kind, size_t bytes) {
    books.misuses += !held.insert({handle, {kind, bytes}}).second;
    books.deviceBytes += kind == Kind::DeviceBlock ? bytes : 0;
    ++books.made;
    return cudaSuccess;
}

template <typename Handle>
cudaError_t make(const char *name, Handle *handle, Kind kind, size_t bytes = 1) {
    return call(name, [&] {
        if (kind == Kind::DeviceBlock && books.deviceBytes + bytes > faults.memoryBytes)
            return cudaErrorMemoryAllocation;
        *handle = static_cast<Handle>(std::malloc(bytes));
        return hold(*handle, kind, bytes);
    });
}

cudaError_t check(const void *handle, Kind kind) {
    const auto found = held.find(handle);
    const bool isHeld = (found != held.end() && found->second.kind == kind) || handle == cudaStreamPerThread;
    books.misuses += !isHeld;
    return isHeld ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

// It never fails by injection, so whatever stays held was never given back.
cudaError_t release(void *handle, Kind kind) {
    const std::lock_guard lock(mutex);
    if (!handle && (kind == Kind::DeviceBlock || kind == Kind::PinnedBlock))
        return cudaSuccess;
    if (const cudaError_t result = check(handle, kind); result != cudaSuccess)
        return result;
    books.deviceBytes -= kind == Kind::DeviceBlock ? held.at(handle).bytes : 0;
    held.erase(handle);
    if (kind != Kind::PinnedRange)
        std::free(handle);
    return cudaSuccess;
}

cudaError_t use(const char *name, cudaStream_t stream, cudaEvent_t event) {
    return call(name, [&] { return std::max(check(stream, Kind::Stream), check(event, Kind::Event)); });
}

template <typename Value>
cudaError_t answer(const char *name, Value *place, const Value &value) {
    return call(name, [&] {
        *place = value;
        return cudaSuccess;
    });
}

cudaError_t copyRows(void *to, size_t toStride, const void *from, size_t fromStride, size_t bytes,
                     size_t rows, cudaStream_t stream) {
    for (size_t row = 0; row < rows; ++row)
        std::memcpy(static_cast<char *>(to) + row * toStride,
                    static_cast<const char *>(from) + row * fromStride, bytes);
    return check(stream, Kind::Stream);
}

void launch(tw_launch *work) {
    if (work->sizing)
        return;
    work->result = call("launch", [work] {
        const tw_plane &in = work->in[0], &out = work->out;
        const size_t rows = work->step->kernel == TW_KERNEL_copy ? work->bottom - work->top : 0;
        return copyRows(out.data + work->top * out.stride, out.stride,
                        rows ? in.data + work->top * in.stride : nullptr, in.stride,
                        size_t(out.width) * out.channels * tw_type_size(out.type), rows, work->stream);
    });
}

} // namespace

void inject(const Faults &injected) {
    const std::lock_guard lock(mutex);
    faults = injected;
    books.calls = books.failures = 0;
}

Ledger ledger() {
    const std::lock_guard lock(mutex);
    books.held = long(held.size());
    return books;
}

} // namespace twinframe::stand_in

using namespace twinframe::stand_in;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

#define LAUNCHER(name)                                                                                       \
    void tw_cuda_##name(tw_launch *work) {                                                                   \
        launch(work);                                                                                        \
    }
#define POINT_LAUNCHER(name, ...) LAUNCHER(name)
TW_SAMPLE_KERNELS(POINT_LAUNCHER)
TW_PIXEL_KERNELS(POINT_LAUNCHER)
TW_ROW_KERNELS(LAUNCHER)
TW_FRAME_KERNELS(LAUNCHER)

// A kernel that faults reports nothing, and the stream's wait then names the fault.
cudaError_t tw_cuda_ferry(const tw_ferry_trip *trip, bool, cudaStream_t stream) {
    return call(__func__, [=] {
        if (trip->times && std::strcmp(faults.failingName, "cudaStreamSynchronize") != 0)
            *trip->times = {};
        const tw_plane &from = trip->from, &to = trip->to;
        for (int row = 0; row < trip->row_count; ++row) {
            const size_t y = trip->rows ? trip->rows[row] : row;
            std::memcpy(to.data + y * to.stride, from.data + y * from.stride,
                        size_t(from.width) * from.channels * tw_type_size(from.type));
        }
        return check(stream, Kind::Stream);
    });
}

bool tw_cuda_kernels_wait() {
    return false;
}
cudaError_t tw_cuda_check_code() {
    return call(__func__, [] { return cudaSuccess; });
}
tw_status tw_blas_create(tw_context *, cudaStream_t, tw_blas **, tw_error *error) {
    return tw_fail(error, TW_ERROR_UNAVAILABLE, "the stand-in has no cuBLAS");
}
void tw_blas_destroy(tw_blas *) {}
tw_status tw_device_network_take(const tw_plan *, const tw_step *, tw_device_network **, char *, size_t,
                                 tw_error *error) {
    return tw_fail(error, TW_ERROR_UNSUPPORTED, "the stand-in runs no network");
}
void tw_device_network_leave(tw_device_network *) {}

cudaError_t cudaGetLastError() {
    return cudaSuccess;
}
const char *cudaGetErrorString(cudaError_t) {
    return "an injected error";
}
const char *cudaGetErrorName(cudaError_t error) {
    return error == cudaErrorIllegalAddress ? "cudaErrorIllegalAddress" : "another error";
}

cudaError_t cudaDriverGetVersion(int *version) {
    return answer(__func__, version, faults.driverVersion);
}
cudaError_t cudaGetDevice(int *device) {
    return answer(__func__, device, 0);
}
cudaError_t cudaSetDevice(int device) {
    return call(__func__, [device] { return device == 0 ? cudaSuccess : cudaErrorInvalidDevice; });
}
cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr, int) {
    return answer(__func__, value, 1);
}
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int) {
    cudaDeviceProp described{"Stand-in"};
    described.major = 9;
    return answer(__func__, properties, described);
}
cudaError_t cudaMemGetInfo(size_t *free, size_t *total) {
    return call(__func__, [=] {
        *total = faults.memoryBytes;
        *free = *total - books.deviceBytes;
        return cudaSuccess;
    });
}

cudaError_t cudaMalloc(void **block, size_t bytes) {
    return make(__func__, block, Kind::DeviceBlock, bytes);
}
cudaError_t cudaFree(void *block) {
    return release(block, Kind::DeviceBlock);
}
cudaError_t cudaMallocHost(void **block, size_t bytes) {
    return make(__func__, block, Kind::PinnedBlock, bytes);
}
cudaError_t cudaFreeHost(void *block) {
    return release(block, Kind::PinnedBlock);
}
cudaError_t cudaHostRegister(void *start, size_t bytes, unsigned) {
    return call(__func__, [=] { return hold(start, Kind::PinnedRange, bytes); });
}
cudaError_t cudaHostUnregister(void *start) {
    return release(start, Kind::PinnedRange);
}
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *start) {
    return call(__func__, [=] {
        const auto block = std::make_reverse_iterator(held.upper_bound(start));
        const bool isPinned =
            block != held.rend() && start < static_cast<const char *>(block->first) + block->second.bytes;
        attributes->type = isPinned ? cudaMemoryTypeHost : cudaMemoryTypeUnregistered;
        attributes->devicePointer = isPinned ? const_cast<void *>(start) : nullptr;
        return cudaSuccess;
    });
}

cudaError_t cudaMemsetAsync(void *start, int value, size_t bytes, cudaStream_t stream) {
    return call(__func__, [=] {
        std::memset(start, value, bytes);
        return check(stream, Kind::Stream);
    });
}
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind, cudaStream_t stream) {
    return call(__func__, [=] { return copyRows(to, 0, from, 0, bytes, 1, stream); });
}
cudaError_t cudaMemcpy2DAsync(void *to, size_t toStride, const void *from, size_t fromStride, size_t bytes,
                              size_t rows, cudaMemcpyKind, cudaStream_t stream) {
    return call(__func__, [=] { return copyRows(to, toStride, from, fromStride, bytes, rows, stream); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned) {
    return make(__func__, stream, Kind::Stream);
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return release(stream, Kind::Stream);
}
cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return call(__func__, [=] { return check(stream, Kind::Stream); });
}
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
    return use(__func__, stream, event);
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
    return make(__func__, event, Kind::Event);
}
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned) {
    return make(__func__, event, Kind::Event);
}
cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return release(event, Kind::Event);
}
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return use(__func__, stream, event);
}
cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return use(__func__, cudaStreamPerThread, event);
}
cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t from, cudaEvent_t to) {
    *milliseconds = 0;
    return call(__func__, [=] { return std::max(check(from, Kind::Event), check(to, Kind::Event)); });
}

} // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
