#include "media/folders.h"

#include <QFileInfo>
#include <QRegularExpression>

#include <algorithm>
#include <filesystem>

namespace twinframe {
namespace {

constexpr double picturesPerSecond = 25;

bool isDigit(QChar letter) {
    return letter >= '0' && letter <= '9';
}

// Each number is led by its length, so that plain comparison orders by value. QCollator would follow the
// locale, and machines that share a job by --shard must agree.
QString naturalKey(const QString &name) {
    const QString folded = name.toCaseFolded();
    QString key;
    for (const QChar *next = folded.cbegin(); next != folded.cend();) {
        if (!isDigit(*next)) {
            key += *next++;
            continue;
        }
        const QChar *end = std::find_if_not(next, folded.cend(), isDigit);
        const QChar *first = std::find_if(next, end, [](QChar digit) { return digit != '0'; });
        key.append('0').append(QChar(int(end - first))).append(first, int(end - first));
        next = end;
    }
    return key;
}

// `prefix` is empty or ends in a slash. QDir would silently leave out names that are not valid text.
QStringList filesAfter(const QString &prefix) {
    const QString folder = prefix.isEmpty() ? "." : prefix;
#ifdef Q_OS_WIN
    const std::filesystem::path native = folder.toStdWString();
    const auto text = [](const std::filesystem::path &path) { return QString::fromStdWString(path); };
#else
    const std::filesystem::path native = QFile::encodeName(folder).constData();
    const auto text = [](const std::filesystem::path &path) { return QFile::decodeName(path.c_str()); };
#endif
    QStringList paths;
    std::error_code failure, isBrokenLink;
    for (std::filesystem::directory_iterator entry(native, failure), end; !failure && entry != end;
         entry.increment(failure))
        if (const QString name = text(entry->path().filename());
            !name.startsWith('.') && !entry->is_directory(isBrokenLink))
            paths << prefix + name;
    if (failure)
        throw MediaError(folder, "cannot be read: " + QString::fromLocal8Bit(failure.message().c_str()));
    sortNaturally(paths);
    return paths;
}

QRegularExpressionMatch patternParts(const QString &name) {
    static const QRegularExpression form(
        R"(\A(?<folder>.*/)?(?<head>[^/]*)%(?<width>0\d\d?)?d(?<tail>[^/]*)\z)");
    return form.match(name);
}

class PicturesSource : public Source {
public:
    PicturesSource(tw_context *context, const QString &name, QStringList files)
        : context_(context), files_(std::move(files)) {
        // One bad picture does not bar the way to the others.
        for (; !first_; ++firstNumber_) {
            try {
                first_ = read(firstNumber_ + 1);
            } catch (const MediaError &) {
                if (firstNumber_ + 2 == files_.size())
                    throw;
            }
        }
        info_ = {name, first_.shape(), true, picturesPerSecond, files_.size(), nullptr};
    }

    std::optional<SourceFrame> next() override {
        if (number_ == files_.size())
            return std::nullopt;
        const int number = number_++;
        Frame frame = number == firstNumber_ && first_ ? std::move(first_) : read(number);
        return SourceFrame{std::move(frame), number, number / picturesPerSecond, files_[number]};
    }

    void seek(qint64 number) override {
        if (number < 0 || number >= files_.size())
            refuseFrame(number, files_.size());
        number_ = static_cast<int>(number);
    }

private:
    Frame read(int number) const { return openFile(context_, files_[number])->next().value().frame; }

    tw_context *context_;
    QStringList files_;
    Frame first_; // the first that can be read, until it is given
    int firstNumber_ = -1, number_ = 0;
};

} // namespace

void sortNaturally(QStringList &names) {
    std::vector<std::pair<QString, QString>> keyed;
    for (const QString &name : qAsConst(names))
        keyed.emplace_back(naturalKey(name), name);
    std::ranges::sort(keyed);
    std::transform(keyed.begin(), keyed.end(), names.begin(), [](const auto &entry) { return entry.second; });
}

QStringList filesInFolder(const QString &folder) {
    return filesAfter(folder.endsWith('/') ? folder : folder + '/');
}

QStringList withExtensions(const QStringList &paths, const QStringList &extensions) {
    QStringList kept;
    std::ranges::copy_if(paths, std::back_inserter(kept), [&](const QString &path) {
        return extensions.contains(QFileInfo(path).suffix(), Qt::CaseInsensitive);
    });
    return kept;
}

bool isSequence(const QString &name) {
    return patternParts(name).hasMatch() && !QFileInfo::exists(name);
}

QStringList filesOfSequence(const QString &pattern) {
    const QRegularExpressionMatch parts = patternParts(pattern);
    const QString folder = parts.captured("folder");
    // As printf writes them: %04d is 0007 or 12345, and never 007 or 00007.
    const int width = std::max(parts.captured("width").toInt(), 1);
    const QString number = QString("(?:[1-9][0-9]*)?[0-9]{%1}").arg(width);
    return filesAfter(folder).filter(QRegularExpression(
        QRegularExpression::anchoredPattern(QRegularExpression::escape(folder + parts.captured("head")) +
                                            number + QRegularExpression::escape(parts.captured("tail")))));
}

QString nameInSequence(const QString &pattern, qint64 number) {
    const QRegularExpressionMatch parts = patternParts(pattern);
    return parts.captured("folder") + parts.captured("head") +
           QString::number(number).rightJustified(parts.captured("width").toInt(), '0') +
           parts.captured("tail");
}

QString sequenceAround(const QString &path) {
    static const QRegularExpression lastNumber(R"(\A(.*?)([0-9]{1,99})([^0-9/]*\.[^./]+)\z)");
    const QRegularExpressionMatch parts = lastNumber.match(path);
    if (!parts.hasMatch() || withExtensions({path}, Source::imageExtensions()).isEmpty())
        return {};
    // 1000 may follow 0999, 999 or 99, so the width that takes in most is the sequence's.
    QString best;
    int most = 1;
    for (int width = parts.capturedLength(2); width > 0; --width) {
        const QString pattern = parts.captured(1) +
                                (width > 1 ? QString("%0") + QString::number(width) : "%") + 'd' +
                                parts.captured(3);
        const QStringList files = isSequence(pattern) ? filesOfSequence(pattern) : QStringList();
        if (files.size() > most && files.contains(path)) {
            best = pattern;
            most = files.size();
        }
    }
    return best;
}

std::unique_ptr<Source> openPictures(tw_context *context, const QString &name) {
    const bool isPattern = isSequence(name);
    const QStringList files =
        isPattern ? filesOfSequence(name) : withExtensions(filesInFolder(name), Source::imageExtensions());
    if (files.isEmpty())
        throw MediaError(name, isPattern ? "there is no such file, and none is numbered like that"
                                         : "this folder holds no pictures");
    return std::make_unique<PicturesSource>(context, name, files);
}

} // namespace twinframe
