"""A chart in the window, drawn with pyqtgraph."""
