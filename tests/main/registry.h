// A test class joins twinframe-tests with one line after its definition:
//
//     TWINFRAME_TEST(SceneTest)
//     #include "scene_test.moc"
//
// moc names its output after the file, so no two test files may share a name.
#pragma once

#include <QObject>

#include <map>
#include <memory>
#include <string>

namespace twinframe {

using TestFactory = std::unique_ptr<QObject> (*)();

inline std::map<std::string, TestFactory> &registeredTests() {
    static std::map<std::string, TestFactory> tests;
    return tests;
}

template <typename Test>
bool registerTest(const char *name) noexcept {
    registeredTests()[name] = []() -> std::unique_ptr<QObject> { return std::make_unique<Test>(); };
    return true;
}

} // namespace twinframe

#define TWINFRAME_TEST(Class)                                                                                \
    [[maybe_unused]] static const bool registered##Class = ::twinframe::registerTest<Class>(#Class);
