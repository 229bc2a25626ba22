#include "gui/viewer/exhibit.h"

namespace twinframe {
namespace {

// The image that last moved the pixels of `image`, by the pipeline's numbering. Positions carry over between
// images that share it. Those that `returnsToFrame` pass over the stages that tw_plan_placement() undoes.
int geometryOf(const Pipeline &pipeline, int image, bool returnsToFrame = false) {
    static const QStringList turners{"flip", "rotate", "warp", "undistort"},
        scalers{"resize", "letterbox", "crop", "infer"}, returners{"detect", "to-frame"};
    for (; image > 0 && image <= pipeline.stageCount(); image = pipeline.stage(image - 1).input) {
        const QString name = pipeline.stage(image - 1).op->name;
        returnsToFrame |= returners.contains(name);
        if (turners.contains(name) || (!returnsToFrame && scalers.contains(name)))
            break;
    }
    return image;
}

Table boxesOn(int image, const Pipeline &pipeline, const Table &table) {
    if (!table.hasBoxes())
        return table;
    int found = pipeline.stageCount();
    while (!pipeline.stage(found - 1).op->columns)
        --found;
    return geometryOf(pipeline, found) == geometryOf(pipeline, image) ? table : Table();
}

} // namespace

Exhibit resultExhibit(const Ticket &ticket, int lane) {
    const Result result = ticket.resultsOf(lane).shown;
    const Pipeline &part = *ticket.shownPart;
    const int stages = part.stageCount();
    const QString name = ticket.shownPart == ticket.pipeline ? ""
                         : stages == 0                       ? "input"
                                                             : part.stage(stages - 1).op->name;
    const bool classifies =
        result.frame && stages > 0 && qstrcmp(part.stage(stages - 1).op->name, "classify") == 0;
    return {result.frame,
            ticket.number,
            stages,
            name,
            boxesOn(stages, part, result.table),
            ticket.edition(),
            classifies ? ticket.input : Frame()};
}

Exhibit inputExhibit(const Ticket &ticket, int lane) {
    const Table table = ticket.resultsOf(lane).shown.table;
    return {ticket.input, ticket.number, 0, {}, boxesOn(0, *ticket.shownPart, table), ticket.edition()};
}

} // namespace twinframe
