"""`draw_icon.py SVG PICTURE` writes the icon as .png, .ico or .icns. It runs in the build's Python."""

import sys

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

SIDE = 256

image = QImage(SIDE, SIDE, QImage.Format.Format_RGBA8888)
image.fill(Qt.GlobalColor.transparent)
with QPainter(image) as painter:
    QSvgRenderer(sys.argv[1]).render(painter)
Image.frombytes("RGBA", (SIDE, SIDE), bytes(image.constBits())).save(sys.argv[2])
