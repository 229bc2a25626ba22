# FFmpeg for video and the rarer image formats; the common ones have their own libraries.
CONFIG += link_pkgconfig
PKGCONFIG += libavformat libavcodec libswscale libswresample libavutil libjpeg libpng libtiff-4 libexif
