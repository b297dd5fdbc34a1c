"""The headers that people give to columns, as `cells.word` spells them. The likeliest come first."""

ID = (
    *("id", "indexname", "objectid", "specimenid", "sampleid", "outlineid", "shapeid", "specimen", "name"),
    *(
        "object",
        "sample",
        "filename",
        "file",
        "image",
        "outline",
        "shape",
        "indexnumber",
        "artefact",
        "artifact",
    ),
)
CLASS = (
    "class",
    "classname",
    "label",
    "speciesname",
    "species",
    "taxon",
    "type",
    "category",
    "speciesnumber",
)
VIEW = ("view", "side", "face", "aspect", "orientation", "surface", "ansicht", "vue", "vista")
ORDER = ("pointorder", "order", "point", "pointnumber", "pointindex", "pointid", "vertex")
X = ("x", "xcoord", "xcoordinate", "coordx", "xpos", "xpx", "xmm", "xcm", "xm", "easting")
Y = ("y", "ycoord", "ycoordinate", "coordy", "ypos", "ypx", "ymm", "ycm", "ym", "northing")
Z = ("z", "zcoord", "zcoordinate", "coordz", "zpos", "zpx", "zmm", "zcm", "zm")

# And what a column of views holds.
VIEW_NAMES = frozenset(
    (
        *("front", "back", "rear", "side", "left", "right", "top", "bottom", "underside", "profile", "view"),
        *("frontal", "dorsal", "ventral", "lateral", "anterior", "posterior", "adaxial", "abaxial"),
        *("obverse", "reverse", "obv", "rev", "recto", "verso", "interior", "exterior", "inside", "outside"),
    )
)
