#pragma once

#include <QByteArrayList>

#include <vector>

namespace twinframe {

// main's arguments, for a QApplication, which must not outlive them. It would take "--plugin FILE" for an
// option of its own and remove it, but it leaves "--plugin=FILE" alone.
class ShieldedArguments {
public:
    ShieldedArguments(int argc, char **argv) {
        for (int index = 0; index < argc; ++index) {
            words_ << argv[index];
            if (words_.last() == "--plugin")
                words_.last() += '=' + QByteArray(++index < argc ? argv[index] : "");
        }
        for (QByteArray &word : words_)
            values_.push_back(word.data());
        values_.push_back(nullptr);
        count_ = words_.size();
    }
    Q_DISABLE_COPY_MOVE(ShieldedArguments)

    int &count() { return count_; }
    char **values() { return values_.data(); }

private:
    QByteArrayList words_;
    std::vector<char *> values_;
    int count_ = 0;
};

} // namespace twinframe
