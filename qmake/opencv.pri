# OpenCV 4. Not through pkg-config: Debian ships that file only with all of OpenCV's modules.
# imgcodecs, videoio and highgui stay out of the main programs, since they load some hundred libraries.
isEmpty(OPENCV_DIR): OPENCV_DIR = $$getenv(OPENCV_DIR)
isEmpty(OPENCV_DIR): OPENCV_DIR = /usr
else: LIBS += -L$$OPENCV_DIR/lib

opencv_include_dir = $$OPENCV_DIR/include/opencv4
!exists($$opencv_include_dir): opencv_include_dir = $$OPENCV_DIR/include
!exists($$opencv_include_dir/opencv2/imgproc.hpp) {
    error("OpenCV 4 was not found in $${OPENCV_DIR}. Run scripts/build, which installs it, or set OPENCV_DIR.")
}
msvc: INCLUDEPATH += $$opencv_include_dir
else: QMAKE_CXXFLAGS += -isystem $$shell_quote($$opencv_include_dir)

# On Windows the names end in the version: OPENCV_SUFFIX=460.
for(module, $$list(dnn calib3d photo imgproc core)): LIBS += -lopencv_$$module$$OPENCV_SUFFIX
