#include "media/pictures/pictures.h"

#include <libexif/exif-data.h>

namespace twinframe {

int exifOrientation(const QByteArray &block) {
    const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(
        exif_data_new_from_data(reinterpret_cast<const unsigned char *>(block.data()), block.size()),
        exif_data_unref);
    const ExifEntry *entry =
        exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
    if (!entry || entry->size < 2)
        return 1;
    const ExifByteOrder order = exif_data_get_byte_order(exif.get());
    return entry->format == EXIF_FORMAT_LONG ? static_cast<int>(exif_get_long(entry->data, order))
                                             : exif_get_short(entry->data, order);
}

} // namespace twinframe
