#include "jobs/pipeline_edit.h"

#include "jobs/pipeline.h"

#include <QDir>
#include <QRegularExpression>

namespace twinframe {
namespace {

// The text cut around a span. Spans count bytes, so the cut comes before decoding.
struct Cut {
    Cut(const Pipeline &pipeline, tw_span span)
        : before(pipeline.utf8().left(span.offset)), inside(pipeline.utf8().mid(span.offset, span.length)),
          after(pipeline.utf8().mid(span.offset + span.length)) {}

    QString before, inside, after;
};

void chopTrailing(QString &text, const QString &pattern) {
    text.remove(QRegularExpression(pattern + "\\z"));
}

constexpr const char *offMark = "#off: ";

// A row with the text around it.
struct Piece {
    int stage;
    QString lead; // the lines above it and its indentation
    QString body;
    QString tail; // up to the next row if that is on its line; else the rest of the line and its end

    bool endsLine() const { return tail.endsWith('\n'); }
};

// A pipeline's text, cut into pieces that join up to it again.
struct Outline {
    explicit Outline(const Pipeline &pipeline) {
        int done = 0;
        for (int stage = 0; stage < pipeline.stageCount(); ++stage) {
            const tw_span span = pipeline.stage(stage).span;
            takeGap(pipeline.utf8().mid(done, span.offset - done), false);
            add(stage, pipeline.utf8().mid(span.offset, span.length));
            done = span.offset + span.length;
        }
        takeGap(pipeline.utf8().mid(done), true);
    }

    QString text() const {
        QString joined = header;
        for (const Piece &piece : pieces)
            joined += piece.lead + piece.body + piece.tail;
        return joined + footer;
    }

    bool sharesLineWithNext(int row) const {
        return row >= 0 && row + 1 < int(pieces.size()) && !pieces[row].endsLine();
    }

    void endLine(int row) {
        if (row < 0 || pieces[row].endsLine())
            return;
        pieces[row].tail = sharesLineWithNext(row) ? "\n" : pieces[row].tail + '\n';
    }

    void giveOwnLine(int row) {
        endLine(row - 1);
        endLine(row);
        chopTrailing(row == 0 ? header : pieces[row].lead, "(?<![^\\n])\\h*\\|[\\h|]*");
    }

    QString header; // all that comes before the first row, which is about the whole pipeline
    std::vector<Piece> pieces;
    QString footer;

private:
    void add(int stage, const QString &body) {
        if (pieces.empty())
            header = std::exchange(footer, {});
        pieces.push_back({stage, std::exchange(footer, {}), body, {}});
    }

    // Takes what lies between two stages, or before the first or after the last.
    void takeGap(const QString &gap, bool isLast) {
        static const QRegularExpression line("[^\\n]*\\n|[^\\n]+");
        static const QRegularExpression offLine(
            R"(\A(\h*)(#off:\h*\w(?:"[^"]*"|'[^']*'|\h*[^\s#"']|\h+(?=["']))*)(.*\n?))");
        bool isTail = !pieces.empty();
        for (auto lines = line.globalMatch(gap); lines.hasNext();) {
            const QString text = lines.next().captured();
            const QRegularExpressionMatch off = offLine.match(text);
            if (std::exchange(isTail, false)) {
                pieces.back().tail = text;
            } else if (off.hasMatch()) {
                footer += off.captured(1);
                add(-1, off.captured(2));
                pieces.back().tail = off.captured(3);
            } else {
                footer += text;
            }
        }
        if (isLast && pieces.empty())
            header = std::exchange(footer, {});
    }
};

// A matrix may break its line after a comma, and have comments there.
QString oneLine(const Piece &piece) {
    static const QRegularExpression mark("\\A#off:\\h*");
    static const QRegularExpression lineBreak(",\\h*(#[^\\n]*)?\\r?\\n(\\s|#[^\\n]*)*");
    return QString(piece.body).remove(mark).replace(lineBreak, ",");
}

const char *keyOf(Link link) {
    return link == Link::In ? "in" : "as";
}

// The parser keeps no span for these. Capture 1 is the value; quotes and comments are passed over.
QRegularExpressionMatch findLink(const QString &stageText, Link link) {
    const QString quoted = R"("[^"]*"|'[^']*')";
    const QString pattern = QString(R"((?:#.*|%1)(*SKIP)(*FAIL)|\h*(?<=[\h"'])%2\h*=\h*(%1|[^\h\v#]+))");
    return QRegularExpression(pattern.arg(quoted, keyOf(link)), QRegularExpression::CaseInsensitiveOption)
        .match(stageText);
}

} // namespace

QString quotedPath(const QString &path) {
    const QChar quote = path.contains('"') ? '\'' : '"';
    return quote + path + quote;
}

QString argumentText(const Pipeline &pipeline, int stage, int parameter) {
    const tw_argument &argument = pipeline.stage(stage).arguments[parameter];
    return argument.given ? Cut(pipeline, argument.span).inside : QString();
}

QString withArgument(const Pipeline &pipeline, int stage, int parameter, const QString &value) {
    const tw_stage &edited = pipeline.stage(stage);
    const tw_argument &argument = edited.arguments[parameter];
    Cut cut(pipeline, argument.given ? argument.span : edited.span);
    if (!argument.given) {
        if (!value.isEmpty())
            cut.inside += QString(" %1=%2").arg(edited.op->parameters[parameter].name, value);
        return cut.before + cut.inside + cut.after;
    }
    if (value.isEmpty())
        chopTrailing(cut.before, "\\h+[^\\h\\v=]+\\h*=\\h*");
    return cut.before + value + cut.after;
}

QString linkText(const Pipeline &pipeline, int stage, Link link) {
    return findLink(Cut(pipeline, pipeline.stage(stage).span).inside, link).captured(1);
}

QString withLink(const Pipeline &pipeline, int stage, Link link, const QString &value) {
    Cut cut(pipeline, pipeline.stage(stage).span);
    if (const QRegularExpressionMatch given = findLink(cut.inside, link); given.hasMatch()) {
        const int part = value.isEmpty() ? 0 : 1;
        cut.inside.replace(given.capturedStart(part), given.capturedLength(part), value);
    } else if (!value.isEmpty()) {
        cut.inside += QString(" %1=%2").arg(keyOf(link), value);
    }
    return cut.before + cut.inside + cut.after;
}

QString firstStages(const Pipeline &pipeline, int count) {
    if (count == 0)
        return {};
    const Cut cut(pipeline, pipeline.stage(count - 1).span);
    return cut.before + cut.inside;
}

QString withResultRenamed(const Pipeline &pipeline, int stage, const QString &name) {
    const QString old = pipeline.stage(stage).label;
    const int image = stage + 1;
    QByteArray text = pipeline.utf8();
    // From the end, so that the spans before stay true.
    for (int index = pipeline.stageCount() - 1; index >= stage; --index) {
        const tw_stage &reader = pipeline.stage(index);
        QByteArray words = text.mid(reader.span.offset, reader.span.length);
        std::map<int, int, std::greater<>> uses;
        for (int i = 0; i < tw_parameter_count(reader.op); ++i)
            if (const tw_argument &argument = reader.arguments[i];
                reader.op->parameters[i].type == TW_IMAGE && argument.given && argument.image == image)
                uses[argument.span.offset - reader.span.offset] = argument.span.length;
        for (const auto &[offset, length] : uses)
            words.replace(offset, length, name.toUtf8());
        QString edited = words;
        if (const QRegularExpressionMatch link = findLink(edited, index == stage ? Link::As : Link::In);
            link.captured(1).compare(old, Qt::CaseInsensitive) == 0)
            edited.replace(link.capturedStart(1), link.capturedLength(1), name);
        text.replace(reader.span.offset, reader.span.length, edited.toUtf8());
    }
    return text;
}

QString withPathsFrom(const PipelineText &source, const QStringList &written, const QString &folder) {
    // in= has no span, so this looks for the quotes themselves. Any other comment matches as a whole, and
    // stays.
    static const QRegularExpression parts(R"(^\h*#off:|#.*|(["'])(?<path>.*?)\1)",
                                          QRegularExpression::MultilineOption);
    const QString &text = source.text;
    QString edited;
    int done = 0;
    for (auto matches = parts.globalMatch(text); matches.hasNext();) {
        const QRegularExpressionMatch match = matches.next();
        const QString path = match.captured("path"), file = source.resolved(path);
        // Of a stage that is off or has not been parsed, only the file itself shows that this is its path.
        if (!path.isEmpty() && QDir::isRelativePath(path) &&
            (written.contains(path) || QFileInfo(file).isFile())) {
            edited += text.mid(done, match.capturedStart() - done) +
                      quotedPath(QDir(folder).relativeFilePath(file));
            done = match.capturedEnd();
        }
    }
    return edited + text.mid(done);
}

std::vector<StageRow> stageRows(const Pipeline &pipeline) {
    std::vector<StageRow> rows;
    for (const Piece &piece : Outline(pipeline).pieces)
        rows.push_back({piece.stage, oneLine(piece)});
    return rows;
}

QString withRow(const Pipeline &pipeline, int row, const QString &stageText) {
    Outline outline(pipeline);
    Piece added{-1, {}, stageText, "\n"};
    if (outline.pieces.empty() && !outline.header.isEmpty() && !outline.header.endsWith('\n'))
        outline.header += '\n';
    if (outline.sharesLineWithNext(std::max(row - 1, 0))) {
        added.tail = " | ";
    } else if (row > 0 && !outline.pieces[row - 1].endsLine()) {
        outline.endLine(row - 1);
        added.tail.clear();
    }
    outline.pieces.insert(outline.pieces.begin() + row, added);
    return outline.text();
}

QString withoutRow(const Pipeline &pipeline, int row) {
    Outline outline(pipeline);
    Piece &piece = outline.pieces[row];
    if (!outline.sharesLineWithNext(row)) {
        if (outline.sharesLineWithNext(row - 1))
            outline.pieces[row - 1].tail = piece.tail;
        chopTrailing(row == 0 ? outline.header : piece.lead, "\\h+");
    }
    piece.body.clear();
    piece.tail.clear();
    return outline.text();
}

QString withRowMoved(const Pipeline &pipeline, int row, int to) {
    Outline outline(pipeline);
    outline.giveOwnLine(row);
    const Piece moved = outline.pieces[row];
    outline.endLine(to > row ? to : to - 1);
    outline.pieces.erase(outline.pieces.begin() + row);
    outline.pieces.insert(outline.pieces.begin() + to, moved);
    return outline.text();
}

QString withRowSwitched(const Pipeline &pipeline, int row, bool on) {
    Outline outline(pipeline);
    if (!on)
        outline.giveOwnLine(row);
    Piece &piece = outline.pieces[row];
    piece.body = (on ? "" : offMark) + oneLine(piece);
    return outline.text();
}

} // namespace twinframe
