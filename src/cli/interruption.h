#pragma once

#include <QtGlobal>

#include <atomic>
#include <csignal>

namespace twinframe {

// Turns Ctrl-C and a polite kill into a cancelled run, which removes its unfinished file. Afterwards the
// signal takes its course, so that a shell's loop stops too. A second one does not wait.
class Interruption {
public:
    Interruption() {
        for (const int number : {SIGINT, SIGTERM})
            if (std::signal(number, note) == SIG_IGN)
                std::signal(number, SIG_IGN);
    }
    ~Interruption() {
        if (happened())
            std::raise(caughtSignal);
    }
    Q_DISABLE_COPY_MOVE(Interruption)

    static bool happened() { return caughtSignal != 0; }

private:
    static void note(int number) {
        caughtSignal = number;
        std::signal(number, SIG_DFL);
    }

    static inline std::atomic<int> caughtSignal = 0;
};

} // namespace twinframe
