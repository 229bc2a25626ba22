#pragma once

#include <QString>

namespace twinframe::test {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr char usualDepth[] = "thin";
#else
constexpr char usualDepth[] = "normal";
#endif

/// Chooses by TWINFRAME_TEST_DEPTH. "thin" is for sanitizers and still runs every operator on every type;
/// "long" searches much further than CI has time for.
template <typename Value>
Value byDepth(Value thin, Value normal, Value deep) {
    const QString depth = qEnvironmentVariable("TWINFRAME_TEST_DEPTH", usualDepth);
    return depth == "thin" ? thin : depth == "long" ? deep : normal;
}

inline bool isThin() {
    return byDepth(true, false, false);
}

} // namespace twinframe::test
