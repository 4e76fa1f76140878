"""Figures as plain values (`chart`), and the pyqtgraph widget that draws them (`plot`)."""
