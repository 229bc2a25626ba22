# FFmpeg for video and the rarer image formats; the common ones have their own libraries.
CONFIG += link_pkgconfig
PKGCONFIG += libavformat libavcodec libswscale libswresample libavutil libjpeg libpng libtiff-4 libexif

!system("$$pkgConfigExecutable() --atleast-version=59.37 libavcodec") {
    error("FFmpeg 5.1 or later is needed, with its headers. Debian has it from 12 on, and Ubuntu from 24.04.")
}
