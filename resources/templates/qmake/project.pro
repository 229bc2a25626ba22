TEMPLATE = subdirs
SUBDIRS = viewer.pro test.pro
