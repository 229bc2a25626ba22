// Helpers at any depth end a test by throwing, since Qt Test's macros only leave the function they are in.
#pragma once

#include <twinframe/status.h>

#include <QString>
#include <QTest>

#include <stdexcept>

namespace twinframe::test {

struct Failure : std::runtime_error {
    explicit Failure(const QString &message) : std::runtime_error(message.toStdString()) {}
};

/// A call into the core that failed.
struct Refusal : Failure {
    Refusal(const QString &subject, const tw_error &cause)
        : Failure(subject + ": " + cause.message), error(cause) {}
    tw_error error;
};

/// Calls a core function with a tw_error after the arguments, and throws its Refusal.
template <typename Function, typename... Arguments>
void must(const QString &subject, Function function, Arguments... arguments) {
    tw_error error{};
    if (function(arguments..., &error) != TW_OK)
        throw Refusal(subject, error);
}

/// The error that `work` is refused with; its status is TW_OK when it is not.
template <typename Work>
tw_error refusalOf(Work work) {
    try {
        work();
        return {};
    } catch (const Refusal &refusal) {
        return refusal.error;
    }
}

inline void reportCurrentFailure(const char *file, int line) {
    try {
        throw;
    } catch (const std::exception &failure) {
        QTest::qFail(failure.what(), file, line);
    }
}

} // namespace twinframe::test

/// Closes a test function whose body is a try block: `void Test::slot() try { ... } OR_FAIL`.
#define OR_FAIL                                                                                              \
    catch (...) {                                                                                            \
        ::twinframe::test::reportCurrentFailure(__FILE__, __LINE__);                                         \
    }

#define VERIFY_MENTIONS(text, part) QVERIFY2(QString(text).contains(part), qPrintable(QString(text)))
