#include "deployed_network.h"

#include "infer/runtime.h"
#include "jobs/error.h"

#ifdef TW_HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

#include <memory>
#include <numeric>

namespace twinframe {
namespace {

size_t bytesOf(const tw_port &port) {
    return std::accumulate(port.axes.sizes, port.axes.sizes + port.axes.count, sizeof(float),
                           std::multiplies());
}

class Session {
public:
    explicit Session(const tw_network &model) : network(model) {
        call(tw_runtime_load, &runtime_);
        api = runtime_.api;
    }

    void check(OrtStatus *status) const { call(tw_runtime_status, api, status); }

    template <typename Object>
    Object *keep(Object *object, void(ORT_API_CALL *release)(Object *)) {
        owned.emplace(owned.begin(), object, release);
        return object;
    }

    // `cuda` is null for the CPU.
    void open(const QMap<QByteArray, QByteArray> *cuda, void *stream) {
        OrtSessionOptions *options = nullptr;
        check(api->CreateSessionOptions(&options));
        keep(options, api->ReleaseSessionOptions);
        if (cuda) {
            OrtCUDAProviderOptionsV2 *provider = nullptr;
            check(api->CreateCUDAProviderOptions(&provider));
            keep(provider, api->ReleaseCUDAProviderOptions);
            // One call, since each resets the rest.
            std::vector<const char *> keys, values;
            for (auto option = cuda->begin(); option != cuda->end(); ++option) {
                keys.push_back(option.key().constData());
                values.push_back(option.value().constData());
            }
            check(api->UpdateCUDAProviderOptions(provider, keys.data(), values.data(), keys.size()));
            if (stream)
                check(api->UpdateCUDAProviderOptionsWithValue(provider, "user_compute_stream", stream));
            check(api->SessionOptionsAppendExecutionProvider_CUDA_V2(options, provider));
        }
        check(api->CreateSessionFromArray(runtime_.environment, network.bytes, network.size, options,
                                          &session));
        keep(session, api->ReleaseSession);
    }

    OrtValue *wrap(const tw_port &port, const char *device, void *data) {
        OrtMemoryInfo *memory = nullptr;
        check(api->CreateMemoryInfo(device, OrtDeviceAllocator, 0, OrtMemTypeDefault, &memory));
        const std::vector<int64_t> sizes(port.axes.sizes, port.axes.sizes + port.axes.count);
        OrtValue *value = nullptr;
        check(api->CreateTensorWithDataAsOrtValue(keep(memory, api->ReleaseMemoryInfo), data, bytesOf(port),
                                                  sizes.data(), sizes.size(),
                                                  ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, &value));
        return keep(value, api->ReleaseValue);
    }

    const tw_network network;
    const OrtApi *api = nullptr;
    OrtSession *session = nullptr;
    std::vector<std::shared_ptr<void>> owned; // the newest first, as they are to go

private:
    tw_runtime runtime_{};
};

} // namespace

DeployedNetwork plainSession(const tw_network &network, bool onGpu, float *tensor, float *scores) {
    const auto s = std::make_shared<Session>(network);
    const QMap<QByteArray, QByteArray> defaults;
    s->open(onGpu ? &defaults : nullptr, nullptr);
    return [s, input = s->wrap(network.input, "Cpu", tensor),
            output = s->wrap(network.output, "Cpu", scores)]() mutable {
        s->check(s->api->Run(s->session, nullptr, &s->network.input.name, &input, 1, &s->network.output.name,
                             1, &output));
    };
}

#ifdef TW_HAVE_CUDA
DeployedNetwork tunedSession(const tw_network &network, const QMap<QByteArray, QByteArray> &options,
                             float *tensor, float *scores) {
    const auto check = [](cudaError_t result) {
        if (result != cudaSuccess)
            throw Error(cudaGetErrorString(result));
    };
    const auto s = std::make_shared<Session>(network);
    cudaStream_t stream = nullptr;
    void *input = nullptr, *output = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    s->owned.emplace_back(stream, cudaStreamDestroy);
    check(cudaMalloc(&input, bytesOf(network.input)));
    s->owned.emplace_back(input, cudaFree);
    check(cudaMalloc(&output, bytesOf(network.output)));
    s->owned.emplace_back(output, cudaFree);
    s->open(&options, stream);
    OrtIoBinding *binding = nullptr;
    s->check(s->api->CreateIoBinding(s->session, &binding));
    s->keep(binding, s->api->ReleaseIoBinding);
    s->check(s->api->BindInput(binding, network.input.name, s->wrap(network.input, "Cuda", input)));
    s->check(s->api->BindOutput(binding, network.output.name, s->wrap(network.output, "Cuda", output)));
    OrtRunOptions *unwaiting = nullptr;
    s->check(s->api->CreateRunOptions(&unwaiting));
    s->check(s->api->AddRunConfigEntry(s->keep(unwaiting, s->api->ReleaseRunOptions),
                                       "disable_synchronize_execution_providers", "1"));
    return [=] {
        check(cudaMemcpyAsync(input, tensor, bytesOf(s->network.input), cudaMemcpyHostToDevice, stream));
        s->check(s->api->RunWithBinding(s->session, unwaiting, binding));
        check(cudaMemcpyAsync(scores, output, bytesOf(s->network.output), cudaMemcpyDeviceToHost, stream));
        check(cudaStreamSynchronize(stream));
    };
}
#else
DeployedNetwork tunedSession(const tw_network &, const QMap<QByteArray, QByteArray> &, float *, float *) {
    throw Error("built without CUDA");
}
#endif

} // namespace twinframe
