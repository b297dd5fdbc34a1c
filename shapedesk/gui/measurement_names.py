"""What the window calls each measurement."""

from shapedesk.geometry.measurements import POWERS
from shapedesk.workflows.measurements import CAPACITY

NAMES = {name: name.capitalize() for name in POWERS} | {
    "rim_diameter": "Rim ⌀",
    "foot_diameter": "Foot ⌀",
    "greatest_diameter": "Widest ⌀",
    "wall_thickness": "Wall",
    "volume": "Outside volume",
    CAPACITY: "Capacity",
}
HINTS = {
    "wall_thickness": "The wall's median thickness",
    "volume": "Of the solid that the outside sweeps, with the walls and the foot",
    CAPACITY: "What the vessel holds, up to the level at which it would spill",
}
